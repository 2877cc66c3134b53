// Which route counts a job that takes decoding, as choice.cuh does for plain keys.
//
// Decoding is dear, and every kernel that does it is slow to compile. So it has fewer routes than plain keys, and takes
// no sample: windows while they are few, then partition, and global atomics for few events.
#pragma once

#include "decoded.cuh"
#include "partition.cuh"
#include "patterns.cuh"

namespace countbench
{

constexpr uint32_t WINDOWS_ALWAYS_COUNTERS = 4096; // so few are merged by the time that totals would be zeroed

// Floats that need no decoding come here too if that spares a busy host the launch which writes their edges.
inline bool takes_decoding_route(const count_job *job)
{
    bool writes_edges = job->host_bound && job->unwritten_edges && job->unwritten_edges->count;
    return takes_decoding(job) || (writes_edges && job->counters <= WINDOWS_ALWAYS_COUNTERS);
}

inline bool is_aligned(const count_job *job)
{
    return with_decoding_source(job, []<class Source>(const Source &) { return decoding<Source>; });
}

// The time that an SM takes to decode an event, as a multiple of that to read a u32 key from L2. Edges that are too
// many for a guide are bisected in L2.
inline uint32_t decoding_effort(const count_job *job)
{
    bool aligned = is_aligned(job);
    uint32_t effort = aligned ? std::max(event_bytes(job) / 4, job_dimension_count(job) + 1) : 2;
    for (uint32_t d = 0; d < job_dimension_count(job); d++) {
        dimension of = job_dimension(job, d);
        if (!aligned)
            effort += key_bytes(of.type) == 8 ? 5 : 3;
        if (of.range.binning == BINS_GIVEN)
            effort += 2 + std::min(of.counters / 1024, 100u);
    }
    return effort;
}

// A few blocks are slow to decode several values an event, unless it is the host that the device waits for. With a
// kernel of their own they still win, where they spare the zeroing.
inline bool decodes_on_all_sms(const count_job *job)
{
    if (job->dimension_count < 2 || job->host_bound)
        return false;
    return is_aligned(job) ? job->accumulate && job->events <= 8192 : job->events <= 1 << 17;
}

inline route choose_decoding_route(const count_job *job, const window_costs &costs, bool has_scratch)
{
    constexpr float ATOMICS_BEST_NS = 0.5f, GENERAL_PARTITION_START_NS = 25000; // the first is of an SM, for an event
    if (decodes_on_all_sms(job))
        return route::AGGREGATED;
    if (route short_count = one_launch_route(job); short_count != route::NONE)
        return short_count;
    float keys = keys_an_sm(job), decoding_ns = costs.reading_ns;
    route best = job->events <= AGGREGATED_EVENTS_MAX ? route::AGGREGATED : route::STRETCHES;
    float best_ns = std::max(global_atomics_ns(job), ATOMICS_BEST_NS * keys + decoding_ns);
    auto consider = [&](route other, float time_ns) {
        if (time_ns < best_ns)
            best = other, best_ns = time_ns;
    };
    if (job->counters <= WINDOWS_ALWAYS_COUNTERS)
        best = route::WINDOWS, best_ns = costs.time_ns;
    else if (costs.windows_min <= WINDOWS_MAX)
        consider(route::WINDOWS, costs.time_ns);
    // A shorter count is bound by the host, for which scratch and a third launch are dearer than decoding.
    if (has_scratch && has_patterns(job) && job->events > 1 << 20)
        consider(route::PATTERNS, patterns_ns(job));
    // The general decoder spills partition's registers, and is slow to start. In several dimensions, it then beats
    // only atomics that miss L2.
    bool may_pay = job->dimension_count < 2 || is_aligned(job) || totals_bytes(job) > job->device.l2_bytes / 6 * 5;
    if (has_scratch && costs.windows_min > 2 && keys >= PARTITION_KEYS_MIN && may_pay)
        if (partition_layout layout = partition_lay_out(job, nullptr); !partition_obstacle(job, layout))
            consider(route::PARTITION,
                     partition_ns(job, layout, 2 * decoding_ns) + (is_aligned(job) ? 0 : GENERAL_PARTITION_START_NS));
    return best;
}

// Calls use(layout), if the route can count the job at all. Otherwise it returns cudaErrorInvalidValue.
template <class Use>
int with_decoding_layout(const count_job *job, bool has_scratch, Use use)
{
    window_costs costs(job, decoding_effort(job));
    route chosen = job->route ? route(job->route) : choose_decoding_route(job, costs, has_scratch);
    bool windows = chosen == route::WINDOWS || chosen == route::DECODED_WINDOWS;
    if (decodes_in_one_launch(chosen) ? one_launch_fits(job, chosen) : windows && costs.windows_min <= WINDOWS_MAX)
        return use(chosen, decoded_windows_lay_out(job, costs, chosen));
    if (chosen == route::PATTERNS && has_patterns(job))
        return use(chosen, patterns_lay_out(job));
    if (chosen == route::AGGREGATED && job->events <= AGGREGATED_EVENTS_MAX)
        return use(chosen, aggregated_lay_out(job));
    if (chosen == route::STRETCHES)
        return use(chosen, stretches_lay_out(job, job->device.sm_count));
    if (chosen == route::PARTITION)
        if (partition_layout layout = partition_lay_out(job, job->scratch); !partition_obstacle(job, layout))
            return use(chosen, layout);
    return cudaErrorInvalidValue;
}

// Whether a source is an aligned one that a route is compiled for. Partition is for those that often come with many
// counters.
template <class Layout, class Source>
constexpr bool has_instance()
{
    if constexpr (!decoding<Source>)
        return false;
    else if constexpr (std::is_same_v<Layout, partition_layout>)
        return !Source::GIVEN && Source::QUADS_A_LOAD == 1 &&
               (Source::DIMENSION_COUNT == 2 || Source::KEY_TYPE == KEY_F64);
    else
        return std::is_same_v<Layout, decoded_windows_layout>;
}

template <class Layout>
int decode_and_count(const count_job *job, route chosen, const Layout &layout)
{
    bool guided = false;
    if constexpr (std::is_same_v<Layout, decoded_windows_layout>)
        guided = layout.guide_cells[0];
    return with_decoding_source(job, [&]<class Source>(const Source &source) -> int {
        if constexpr (has_instance<Layout, Source>())
            if (chosen != route::DECODED_WINDOWS && (guided || !Source::GIVEN))
                return count_by(job, layout, source);
        return count_by(job, layout, decoded_source<>(job));
    });
}

inline int decode_and_count(const count_job *job, route, const patterns_layout &layout)
{
    return count_by(job, layout);
}

} // namespace countbench
