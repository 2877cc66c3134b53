// Which route counts a job, from its sizes and the card's limits. docs/internals.md has the picture.
#pragma once

#include "decoded.cuh"
#include "order_vote.cuh"
#include "patterns.cuh"
#include "sampled.cuh"

namespace countbench
{

// Each window costs another reading of the keys; beyond this many, global atomics behind a cache win.
constexpr uint32_t WINDOWS_MAX = 8;

// Up to so many keys an SM are a batch. On a longer stream, three windows or more are often much slower than
// window_costs says, and a wrong vote would be dear.
constexpr uint64_t BATCH_KEYS = 1 << 17;

// The routes that take each event as it comes, for a job that takes decoding.
inline route choose_decoding_route(const count_job *job, const window_costs &costs, bool has_scratch)
{
    if (job->counters <= 4096 && job->events <= 8192)
        return route::ONE_BLOCK;
    if (job->counters <= 12288 && job->events <= 1 << 16 && can_be_cluster(job))
        return route::ONE_CLUSTER;
    float keys = keys_an_sm(job), decoding_ns = 0.06f * decoding_effort(job) * keys;
    float atomics_ns = 1.35f * keys - 300, sampled_ns = 17000 + 0.24f * keys + 2 * decoding_ns;
    if (has_scratch && has_patterns(job) && job->events > 1 << 20 &&
        patterns_ns(job) < std::min(costs.time_ns, atomics_ns))
        return route::PATTERNS;
    bool samples = has_scratch && keys >= 14000 && costs.windows_min > 2 && sampled_lay_out(job).fits;
    if (job->counters <= 4096 ||
        (costs.windows_min <= WINDOWS_MAX && costs.time_ns < (samples ? sampled_ns : atomics_ns + decoding_ns)))
        return route::WINDOWS;
    return samples                                           ? route::SAMPLED
           : job->events <= BLOCK_MAX * job->device.sm_count ? route::AGGREGATED
                                                             : route::STRETCHES;
}

inline route choose_route(const count_job *job, const window_costs &costs, bool has_scratch)
{
    if (takes_decoding(job))
        return choose_decoding_route(job, costs, has_scratch);
    // One block is done in the time that it would take to zero the totals for more.
    if (job->counters <= 4096 && job->events <= (slow_to_decode(job) ? 8192 : 16384))
        return route::ONE_BLOCK;
    float keys = keys_an_sm(job);
    float atomics_ns = 1.35f * keys - 300; // between that of scattered keys and that of keys which repeat
    float sampled_ns = 17000 + (slow_to_decode(job) ? 0.34f : 0.24f) * keys;
    // A vote pays if the later windows take 2 us.
    bool votes = costs.windows >= 3 && costs.reading_ns * (costs.windows - 1) >= 2000 && keys <= BATCH_KEYS;
    route by_windows = votes && !narrow_keys(job) ? route::VOTED : windows_route(job, costs.windows);
    route by_atomics = job->events <= BLOCK_MAX * job->device.sm_count ? route::AGGREGATED : route::STRETCHES;
    // A few thousand counters are merged by the time that the totals would be zeroed.
    bool windows_pay = named_counters(job) <= 4096 || costs.time_ns < atomics_ns;
    if (costs.windows_min <= 2 || narrow_keys(job) || keys < 14000)
        return windows_pay ? by_windows : by_atomics;
    if (windows_pay && costs.time_ns < sampled_ns && keys <= BATCH_KEYS)
        return by_windows;
    if (has_scratch && sampled_lay_out(job).fits)
        return route::SAMPLED;
    return costs.windows_min <= WINDOWS_MAX ? by_windows : route::STRETCHES;
}

// Whether a route that a test asks for can count the job at all, however slowly.
inline bool route_fits(const count_job *job, const window_costs &costs, route forced)
{
    bool decodes = takes_decoding(job), can_be_sampled = !narrow_keys(job) && job->events >= 4 * STRIP_KEYS;
    switch (forced) {
    case route::ONE_BLOCK:
    case route::ONE_CLUSTER:
        return job->counters + WARP < shared_words_max(job) && job->events <= 1 << 24 &&
               (forced == route::ONE_BLOCK || can_be_cluster(job));
    case route::AGGREGATED:
        return job->events <= INT32_MAX / 2;
    case route::STRETCHES:
        return true;
    case route::WINDOWS:
        return costs.windows_min <= WINDOWS_MAX;
    case route::LANE_COPIES:
        return !decodes && lane_copies_fit(job);
    case route::QUEUED_WINDOWS:
        return queue_fits(job, costs.windows);
    case route::DECODED_WINDOWS:
        return decodes && costs.windows_min <= WINDOWS_MAX;
    case route::PATTERNS:
        return has_patterns(job);
    case route::VOTED:
    case route::VOTED_WINDOWS:
    case route::VOTED_STRETCHES:
        return !decodes && can_be_sampled && costs.windows >= 2 && costs.windows_min <= WINDOWS_MAX &&
               keys_an_sm(job) <= BATCH_KEYS;
    case route::SAMPLED:
        return can_be_sampled && sampled_lay_out(job).fits;
    case route::CACHED:
        return can_be_sampled;
    case route::PACKED:
        return !narrow_keys(job) && !packed_obstacle(job, packed_lay_out(job, CARRY_COPIES, nullptr));
    case route::PARTITION:
        return !narrow_keys(job) && !partition_obstacle(job, partition_lay_out(job, nullptr));
    case route::NONE:
        break;
    }
    return false;
}

// Decoded windows stand in for these, so they are not compiled.
int count_by(const count_job *, const one_block_layout &, decoded_source<>) = delete;
int count_by(const count_job *, const windows_layout &, decoded_source<>) = delete;
int count_by(const count_job *, const voted_layout &, decoded_source<>) = delete;

// Calls use(layout).
template <class Use>
int with_layout(const count_job *job, const window_costs &costs, route chosen, Use use)
{
    switch (chosen) {
    case route::ONE_BLOCK:
    case route::ONE_CLUSTER:
        return takes_decoding(job) ? use(decoded_windows_lay_out(job, costs, chosen))
                                   : use(one_block_lay_out(job, chosen));
    case route::AGGREGATED:
        return use(aggregated_lay_out(job));
    case route::STRETCHES:
        return use(stretches_lay_out(job, job->device.sm_count));
    case route::WINDOWS:
    case route::LANE_COPIES:
    case route::QUEUED_WINDOWS:
        return takes_decoding(job) ? use(decoded_windows_lay_out(job, costs, chosen))
                                   : use(windows_lay_out(job, costs, chosen));
    case route::DECODED_WINDOWS:
        return use(decoded_windows_lay_out(job, costs, chosen));
    case route::PATTERNS:
        return use(patterns_lay_out(job));
    case route::VOTED:
    case route::VOTED_WINDOWS:
    case route::VOTED_STRETCHES:
        return use(voted_lay_out(job, costs, chosen));
    case route::SAMPLED:
        return use(sampled_lay_out(job));
    case route::CACHED:
        return use(cached_lay_out(job));
    case route::PACKED:
        return use(packed_lay_out(job, CARRY_COPIES, job->scratch));
    case route::PARTITION:
        return use(partition_lay_out(job, job->scratch));
    case route::NONE:
        break;
    }
    return cudaErrorInvalidValue;
}

} // namespace countbench
