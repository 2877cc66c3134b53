// The sizes of the routes for few keys: routes/few_keys.cuh and routes/stretches.cuh.
#pragma once

#include "../routes/few_keys.cuh"
#include "../routes/stretches.cuh"
#include "costs.cuh"

namespace countbench
{

// Lone windows have 4096 counters, or more where the SMs are too few for that.
inline one_launch_layout one_launch_lay_out(const count_job *job, route kind)
{
    uint32_t window = job->counters, blocks = kind == route::ONE_CLUSTER ? CLUSTER_BLOCKS_MAX : 1;
    if (kind == route::LONE_WINDOWS) {
        window = std::max<uint32_t>(round_up(divide_up(job->counters, job->device.sm_count), WARP), 4096);
        blocks = divide_up(job->counters, window);
    }
    return {kind, window, {blocks, BLOCK_MAX, dense_table<>::bytes(window)}};
}

// A count that adds to the totals is one launch on every route, and needs no cluster.
inline bool one_launch_fits(const count_job *job, route kind)
{
    bool clusters = job->device.compute_capability >= 90 && !job->accumulate;
    return (kind != route::ONE_CLUSTER || clusters) && job->events <= 1 << 24 &&
           one_launch_lay_out(job, kind).window + WARP < shared_words_max(job);
}

// Or NONE. These are done in the time that it would take to zero the totals for more blocks; or, where the host is
// busy, in the time that it would take to queue that.
inline route one_launch_route(const count_job *job)
{
    bool busy_host = job->host_bound && !takes_decoding(job);
    if (job->counters <= (busy_host ? 4096 : 2048) && job->events > 8192 && job->events <= 1 << (busy_host ? 18 : 16) &&
        one_launch_fits(job, route::ONE_CLUSTER))
        return route::ONE_CLUSTER;
    return job->counters <= 4096 && job->events <= (slow_to_decode(job) ? 8192 : 16384) ? route::ONE_BLOCK
                                                                                        : route::NONE;
}

// These too spare a busy host a launch, if the device is done before the host has queued the next count. Before sm_80,
// the keys of other windows would take turns at the spare count.
inline bool lone_windows_pay(const count_job *job)
{
    constexpr float KEY_NS = 0.075f, QUEUEING_NS = 7000;
    return job->host_bound && !job->accumulate && job->device.compute_capability >= 80 &&
           KEY_NS * job->events + totals_bytes(job) / DRAM_BYTES_A_NS <= QUEUEING_NS &&
           one_launch_fits(job, route::LONE_WINDOWS);
}

constexpr uint64_t AGGREGATED_EVENTS_MAX = 1 << 30;

// As many blocks as there are SMs, of up to BLOCK_MAX keys.
inline aggregated_layout aggregated_lay_out(const count_job *job)
{
    uint32_t each = takes_decoding(job) ? aggregated_layout::DECODED_KEYS : 1;
    uint32_t keys =
        std::clamp<uint64_t>(round_up(divide_up(job->events, job->device.sm_count), each * WARP), 128, BLOCK_MAX);
    return {{uint32_t(std::max<uint64_t>(divide_up(job->events, keys), 1)), keys / each,
             keys * aggregated_layout::BYTES_A_KEY}};
}

// A stretch for each of so many blocks, unless that would be longer than `stretch_max`; a slot for every other key.
inline stretches_layout stretches_lay_out(const count_job *job, uint32_t blocks, uint32_t stretch_max = 8 * BLOCK_MAX)
{
    uint64_t loads = job->events * (narrow_keys(job) ? key_bytes(job->key_type) : 4) / sizeof(uint4) + LOOSE_QUADS;
    uint32_t stretch = std::clamp<uint64_t>(round_up(divide_up(loads, blocks), WARP), 128, stretch_max);
    stretches_layout layout = {stretch, 8192};
    size_t room = job->device.shared_bytes_per_block - WARP * sizeof(int); // beside the vote's static memory
    while (layout.slots / 4 >= stretch || layout.bytes() > room)
        layout.slots /= 2;
    layout.shape = {uint32_t(std::min<uint64_t>(divide_up(loads, stretch), 2 * blocks)), std::min(stretch, BLOCK_MAX),
                    layout.bytes()};
    return layout;
}

} // namespace countbench
