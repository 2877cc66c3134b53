// Values of 8 or 16 bits are counted by their bit patterns, as the keys of windows.cuh, into the scratch. A second
// kernel then decodes each pattern once, and adds its count to its bin. So the bins cost nothing, whatever they are.
#pragma once

#include "../input/dimension_decoder.cuh"
#include "windows.cuh"

namespace countbench
{

struct patterns_layout {
    count_job counting; // of the patterns
    windows_layout windows;
    count_plan shape;
};

constexpr uint32_t FOLD_BLOCK = 256;

// A thread for each pattern.
template <int = 0>
__global__ void __launch_bounds__(FOLD_BLOCK)
    fold_patterns(const __grid_constant__ dimension_decoder of, total_range patterns, total_range totals)
{
    assume_one_dimension();
    u64 pattern[] = {whole_grid().rank};
    uint32_t bin[1];
    of.decode(pattern, bin);
    await_earlier_kernel();
    u64 count = patterns.load(pattern[0]);
    // Thousands of tiny floats share the bin of zero, and their atomics would queue.
    if (__all_sync(ALL_LANES, bin[0] == __shfl_sync(ALL_LANES, bin[0], 0))) {
        u64 all = warp_sum(count);
        count = lane_rank() ? 0 : all;
    }
    if (count)
        totals.add(bin[0], count);
}

template <class Pattern>
int count_patterns(const count_job *job, const windows_layout &layout)
{
    using Source = stored_source<Pattern>;
    Source source(job->typed_keys, job->events);
    if (layout.kind == route::LANE_COPIES)
        return launch_overlapping(lane_copies_count<Source>, job, layout.shape, source, total_range(job));
    return launch_overlapping(windows_count<Source>, job, layout.shape, source, layout.windows, layout.size,
                              total_range(job));
}

inline int count_by(const count_job *job, const patterns_layout &layout)
{
    const count_job *counting = &layout.counting;
    RETURN_IF_ERROR(launch_zeroing(job, totals_bytes(counting)));
    RETURN_IF_ERROR(counting->key_type == KEY_U8 ? count_patterns<uint8_t>(counting, layout.windows)
                                                 : count_patterns<uint16_t>(counting, layout.windows));
    return launch_overlapping(fold_patterns<>, job, {uint32_t(divide_up(counting->counters, FOLD_BLOCK)), FOLD_BLOCK},
                              dimension_decoder(job_dimension(job, 0)), total_range(counting), total_range(job));
}

} // namespace countbench
