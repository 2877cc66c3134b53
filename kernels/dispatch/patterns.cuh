// The sizes of routes/patterns.cuh, and when it pays.
#pragma once

#include "../routes/patterns.cuh"
#include "windows.cuh"

namespace countbench
{

// No pattern from this one on is a hit. Leaving them out usually lets one window hold the rest.
inline uint32_t patterns_that_can_hit(const dimension &of)
{
    uint32_t all = 1u << 8 * key_bytes(of.type), sign = all / 2;
    if (binning_of(&of.range, of.type) != BINS_EVEN)
        return of.range.binning == BINS_GIVEN ? all : std::min(of.counters, all);
    even_edges edges = even_edges_of(&of.range, of.type, of.counters);
    double low = even_edge(&edges, 0), high = even_edge(&edges, of.counters);
    if (key_kind(of.type) != KIND_FLOAT)
        return low < 0 && key_kind(of.type) == KIND_SIGNED ? all : std::clamp<double>(high + 1, 1, all);
    // Negative floats follow the positive ones, by size. The bound is the next power of two.
    int fraction_bits = of.type == KEY_F16 ? 10 : 7, bias = (sign >> fraction_bits) / 2 - 1;
    double largest = low <= 0 ? -low : high;
    uint32_t exponent = std::clamp(largest > 0 ? ilogb(largest) + bias + 1 : 1, 1, 2 * bias + 1);
    return (low <= 0 ? sign : 0) + (exponent << fraction_bits);
}

// The job of counting the patterns.
inline count_job job_of_patterns(const count_job *job)
{
    count_job counting = *job;
    counting.key_type = key_bytes(job->key_type) == 1 ? KEY_U8 : KEY_U16, counting.range = {};
    counting.counters = patterns_that_can_hit(job_dimension(job, 0));
    counting.counter_type = job->events > UINT32_MAX ? COUNTER_U64 : COUNTER_U32;
    counting.totals = job->scratch;
    return counting;
}

inline bool has_patterns(const count_job *job)
{
    return takes_decoding(job) && !job->dimension_count && key_bytes(job->key_type) <= 2;
}

inline patterns_layout patterns_lay_out(const count_job *job)
{
    patterns_layout layout = {job_of_patterns(job)};
    window_costs costs(&layout.counting);
    layout.windows = windows_lay_out(&layout.counting, costs, windows_route(&layout.counting, costs.windows));
    layout.shape = layout.windows.shape, layout.shape.scratch_bytes = totals_bytes(&layout.counting);
    return layout;
}

// Folding is one more kernel.
inline float patterns_ns(const count_job *job)
{
    count_job counting = job_of_patterns(job);
    return window_costs(&counting).time_ns + 3000;
}

} // namespace countbench
