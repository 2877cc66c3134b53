// Which route counts a job, from its sizes and the card's limits. docs/internals.md has the picture.
#pragma once

#include "order_vote.cuh"
#include "sampled.cuh"

namespace countbench
{

// Up to so many keys an SM are a batch. On a longer stream, three windows or more are often much slower than
// window_costs says, and a wrong vote would be dear.
constexpr uint64_t BATCH_KEYS = 1 << 17;

// Past 2^26 counters partition takes several rounds, and there may be too few keys to repay going through the totals.
inline bool too_many_to_sort(const count_job *job)
{
    return job->counters > BUCKETS_MAX << LOW_BITS_MAX &&
           partition_ns(job, partition_lay_out(job, nullptr), (slow_to_decode(job) ? 0.2f : 0.05f) * keys_an_sm(job)) >
               global_atomics_ns(job);
}

inline route choose_route(const count_job *job, const window_costs &costs, bool has_scratch)
{
    if (route short_count = one_launch_route(job); short_count != route::NONE)
        return short_count;
    if (lone_windows_pay(job))
        return route::LONE_WINDOWS;
    float keys = keys_an_sm(job);
    float atomics_ns = 1.35f * keys - 300; // between that of scattered keys and that of keys which repeat
    float sampled_ns = 17000 + (slow_to_decode(job) ? 0.34f : 0.24f) * keys;
    // A vote pays if the later windows take 2 us.
    bool votes = costs.windows >= 3 && costs.reading_ns * (costs.windows - 1) >= 2000 && keys <= BATCH_KEYS;
    route by_windows = votes && !narrow_keys(job) ? route::VOTED : windows_route(job, costs.windows);
    route by_atomics = job->events <= BLOCK_MAX * job->device.sm_count ? route::AGGREGATED : route::STRETCHES;
    // A few thousand counters are merged by the time that the totals would be zeroed.
    bool windows_pay = named_counters(job) <= 4096 || costs.time_ns < atomics_ns;
    // Two windows that leave L1 no room fall a tenth behind 16-bit fields, which take 12 us longer to start and sum.
    if (costs.windows == 2 && keys >= 800000 && job->device.compute_capability >= 90 && reads_words(job) &&
        !queue_fits(job, 2) && has_scratch && sampled_lay_out(job).fits)
        return route::SAMPLED;
    if (costs.windows_min <= 2 || narrow_keys(job) || keys < PARTITION_KEYS_MIN)
        return windows_pay ? by_windows : by_atomics;
    if (windows_pay && costs.time_ns < sampled_ns && keys <= BATCH_KEYS)
        return by_windows;
    if (has_scratch && sampled_lay_out(job).fits && !too_many_to_sort(job))
        return route::SAMPLED;
    return costs.windows_min <= WINDOWS_MAX ? by_windows : route::STRETCHES;
}

// Calls use(route, layout). A test may ask for any route that can count the job at all, however slowly; for another,
// this returns cudaErrorInvalidValue.
template <class Use>
int with_plain_layout(const count_job *job, bool has_scratch, Use use)
{
    window_costs costs(job);
    route chosen = job->route ? route(job->route) : choose_route(job, costs, has_scratch);
    auto use_if = [&](bool fits, const auto &layout) {
        return fits || !job->route ? use(chosen, layout) : int(cudaErrorInvalidValue);
    };
    bool few_windows = costs.windows_min <= WINDOWS_MAX;
    bool can_be_sampled = !narrow_keys(job) && job->events >= 4 * STRIP_KEYS;
    switch (chosen) {
    case route::ONE_BLOCK:
    case route::ONE_CLUSTER:
    case route::LONE_WINDOWS:
        return use_if(one_launch_fits(job, chosen), one_launch_lay_out(job, chosen));
    case route::AGGREGATED:
        return use_if(job->events <= AGGREGATED_EVENTS_MAX, aggregated_lay_out(job));
    case route::STRETCHES:
        return use(chosen, stretches_lay_out(job, job->device.sm_count));
    case route::WINDOWS:
        return use_if(few_windows, windows_lay_out(job, costs, chosen));
    case route::LANE_COPIES:
        return use_if(lane_copies_fit(job), windows_lay_out(job, costs, chosen));
    case route::QUEUED_WINDOWS:
        return use_if(queue_fits(job, costs.windows), windows_lay_out(job, costs, chosen));
    case route::VOTED:
    case route::VOTED_WINDOWS:
    case route::VOTED_STRETCHES:
        return use_if(can_be_sampled && costs.windows >= 2 && few_windows && keys_an_sm(job) <= BATCH_KEYS,
                      voted_lay_out(job, costs, chosen));
    case route::SAMPLED: {
        sampled_layout layout = sampled_lay_out(job);
        return use_if(can_be_sampled && layout.fits, layout);
    }
    case route::CACHED:
        return use_if(can_be_sampled, cached_lay_out(job));
    case route::PACKED: {
        packed_layout layout = packed_lay_out(job, CARRY_COPIES, job->scratch);
        return use_if(!narrow_keys(job) && !packed_obstacle(job, layout), layout);
    }
    case route::PARTITION: {
        partition_layout layout = partition_lay_out(job, job->scratch);
        return use_if(!narrow_keys(job) && !partition_obstacle(job, layout), layout);
    }
    case route::DECODED_WINDOWS:
    case route::PATTERNS:
    case route::NONE:
        break;
    }
    return cudaErrorInvalidValue;
}

} // namespace countbench
