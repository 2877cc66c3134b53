// The sizes of routes/windows.cuh, and which of its kernels runs.
#pragma once

#include "../routes/windows.cuh"
#include "costs.cuh"

namespace countbench
{

// Each window costs another reading of the keys; beyond this many, global atomics behind a cache win.
constexpr uint32_t WINDOWS_MAX = 8;

// Each window is another reading of the keys, but leaves every SM fewer counters to zero and merge. So few keys get
// more windows than it takes to hold the counters.
struct window_costs {
    uint32_t windows_min, windows;
    float reading_ns, time_ns; // for each window; in all

    explicit window_costs(const count_job *job) : window_costs(job, slow_to_decode(job) ? 2 : 1) {}

    // A key takes `effort` times as long as a u32.
    window_costs(const count_job *job, uint32_t effort)
    {
        uint32_t counters = named_counters(job);
        bool in_l2 = job->events * event_bytes(job) <= job->device.l2_bytes * 3ull / 4;
        float key_ns = (in_l2 ? 0.042f : 0.055f) * effort;
        float merging_ns = (job->counter_type == COUNTER_U64 ? 0.33f : 0.22f) * counters;
        reading_ns = key_ns * divide_up(job->events + 1, job->device.sm_count);
        uint32_t best = sqrtf(merging_ns / reading_ns) + 0.6f;
        windows_min = divide_up(counters, shared_words_max(job) / WARP * WARP - 2 * WARP); // spares, and static memory
        windows = std::max(windows_min, std::min({best, counters / 1024, job->device.sm_count / 6}));
        time_ns = reading_ns * windows + merging_ns / windows;
    }
};

inline uint32_t window_size(const count_job *job, uint32_t windows)
{
    return round_up(divide_up(named_counters(job), windows), WARP);
}

inline bool lane_copies_fit(const count_job *job)
{
    return (named_counters(job) + 1) * uint64_t(WARP) <= shared_words_max(job);
}

// One block must be able to count the whole stream in 32 bits. A team of two has more loads in flight, for which its
// shared memory must leave L1 room.
inline bool queue_fits(const count_job *job, uint32_t windows)
{
    size_t shared_bytes = dense_table<>::bytes(window_size(job, windows));
    bool fits = windows == 1 || (windows == 2 && shared_bytes + 97 * 1024 <= job->device.shared_bytes_per_sm);
    return fits && job->device.compute_capability >= 90 && reads_words(job) && job->events >= 1 << 16 &&
           job->events <= UINT32_MAX;
}

// Copies for the lanes take 32 times as long to merge, and the queue takes microseconds to start.
inline route windows_route(const count_job *job, uint32_t windows)
{
    bool lanes_collide = job->key_type == KEY_U8 || job->device.compute_capability < 80;
    if (lanes_collide && lane_copies_fit(job) && keys_an_sm(job) >= 4 * WARP * named_counters(job))
        return route::LANE_COPIES;
    return keys_an_sm(job) >= 1 << 19 && queue_fits(job, windows) ? route::QUEUED_WINDOWS : route::WINDOWS;
}

inline windows_layout windows_lay_out(const count_job *job, const window_costs &costs, route kind)
{
    uint32_t windows = kind == route::LANE_COPIES ? 1 : costs.windows;
    windows_layout layout = {kind, named_counters(job), windows, window_size(job, windows)};
    layout.shape.shared_bytes = kind == route::LANE_COPIES ? (layout.counters + 1) * WARP * sizeof(uint32_t)
                                                           : dense_table<>::bytes(layout.size);
    layout.shape.scratch_bytes = kind == route::QUEUED_WINDOWS ? sizeof(tile_counter) : 0;
    plan_shape(job, &layout.shape);
    // A second block on an SM is one more copy to merge, and the queue or binning floats take the registers of both.
    if (keys_an_sm(job) < 16 * (2048 + layout.counters / costs.windows_min) || kind == route::QUEUED_WINDOWS ||
        job->key_type == KEY_F32)
        layout.shape.blocks = job->device.sm_count, layout.shape.block = BLOCK_MAX;
    uint64_t teams = std::min<uint64_t>(layout.shape.blocks / windows, job->events / (4 * BLOCK_MAX));
    layout.shape.blocks = windows * std::max<uint64_t>(teams, blocks_that_cannot_wrap(job));
    return layout;
}

} // namespace countbench
