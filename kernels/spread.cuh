// shared_atomic and shared_windows, made proof against the streams that slow them: keys that crowd one bank, and on
// sm_75, which has no ATOMS.POPC.INC, lanes that hold the same key.
//
// Exact because every update is atomic, each key is in exactly one window, and a block sees fewer than 2^32 keys.
#pragma once

#include "spread_window.cuh"
#include "tickets.cuh"
#include "typed_source.cuh"

// For a whole block, with its shared memory at zero.
template <class Source>
__device__ __forceinline__ void spread_share(const Source &source, uint32_t windows, uint32_t size,
                                             const ranged_totals &totals)
{
    using Places = std::conditional_t<std::is_same_v<Source, generated_source>, plain_places, spread_places>;
    constexpr int IN_FLIGHT = wide_loads<Source> ? 2 : 4;
    auto read = [&](auto visit) { for_each_quad<IN_FLIGHT>(for_rereading(source), visit, window_team(windows)); };
    spread_window<Places>(read, windows, size, totals);
}

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    spread_count(Source source, uint32_t windows, uint32_t size, ranged_totals totals)
{
    let_next_kernel_start();
    zeroed_shared_words(size);
    spread_share(source, windows, size, totals);
}

template <uint32_t WINDOWS>
__global__ void __launch_bounds__(BLOCK_MAX, 1) TEAM_OF(WINDOWS)
    spread_by_ticket(memory_source source, uint32_t size, ranged_totals totals, ticket_counter *drawn)
{
#if __CUDA_ARCH__ >= 900
    let_next_kernel_start();
    zeroed_shared_words(size);
    auto read = [&](auto visit) { for_each_drawn_quad<WINDOWS>(source, visit, *drawn); };
    spread_window<cluster_places>(read, WINDOWS, size, totals);
#endif
}

// A copy of the counters for each lane, in the lane's own bank: no two lanes ever meet. Bytes arrive too fast for less.
template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX) spread_lanes(Source source, ranged_totals totals)
{
    uint32_t lane = threadIdx.x % WARP, *counts = zeroed_shared_words(totals.size * WARP) + lane;
    for_each_key<4>(source, [&](uint32_t key) { atomicAdd(&counts[min(key, totals.size) * WARP], 1); });
    __syncthreads();
    await_earlier_kernel();
    for (uint32_t row = threadIdx.x; row < totals.size; row += blockDim.x) {
        uint32_t count = 0;
#pragma unroll 8
        for (uint32_t column = 0; column < WARP; column++)
            count += shared_words()[row * WARP + (column ^ lane)];
        if (count)
            totals.add(row, count);
    }
}

// The counters that a key of the job's type can name.
inline uint32_t named_counters(const count_job *job)
{
    size_t bytes = key_bytes(job->key_type);
    return bytes < sizeof(uint32_t) ? std::min(job->counters, 1u << 8 * bytes) : job->counters;
}

struct spread_layout {
    uint32_t windows_min, windows, size;
    bool by_lane, by_ticket;
    float time_ns, reading_ns; // beyond the launch, about; the part of it for each window
    count_plan shape;
};

// Each window is another reading of the keys, but leaves every SM fewer counters to zero and merge. So few keys get
// more windows than it takes to hold the counters. The times are an H100's, and the route depends only on their ratios.
inline void spread_choose_windows(const count_job *job, spread_layout &layout)
{
    uint32_t counters = named_counters(job), words = job->device.shared_bytes_per_block / sizeof(uint32_t);
    bool in_l2 = job->events * key_bytes(job->key_type) <= job->device.l2_bytes * 3ull / 4;
    float key_ns = (in_l2 ? 0.042f : 0.055f) * (slow_to_decode(job->key_type) ? 2 : 1);
    layout.reading_ns = key_ns * divide_up(job->events + 1, job->device.sm_count);
    float merging_ns = (job->counter_type == COUNTER_U64 ? 0.33f : 0.22f) * counters;
    uint32_t best = sqrtf(merging_ns / layout.reading_ns) + 0.6f;
    layout.windows_min = divide_up(counters, words / WARP * WARP - 2 * WARP); // a spare row, and static memory
    layout.windows = std::max(layout.windows_min, std::min({best, counters / 1024, job->device.sm_count / 6}));
    layout.size = round_up(divide_up(counters, layout.windows), WARP);
    layout.time_ns = layout.reading_ns * layout.windows + merging_ns / layout.windows;
}

inline spread_layout spread_lay_out(const count_job *job, bool has_scratch = true)
{
    spread_layout layout = {};
    spread_choose_windows(job, layout);
    uint32_t counters = named_counters(job), words = job->device.shared_bytes_per_block / sizeof(uint32_t);
    uint64_t an_sm = job->events / job->device.sm_count;
    layout.by_lane = (job->key_type == KEY_U8 || job->device.compute_capability < 80) &&
                     (counters + 1) * WARP <= words && an_sm >= 4 * WARP * counters;
    layout.shape.shared_bytes = (layout.by_lane ? (counters + 1) * WARP : layout.size + WARP) * sizeof(uint32_t);
    plan_shape(job, &layout.shape);
    layout.by_ticket = has_scratch && tickets_pay(job, layout.windows, layout.shape.shared_bytes);
    layout.shape.scratch_bytes = layout.by_ticket ? sizeof(ticket_counter) : 0;
    // A second block on an SM is one more copy to merge, and tickets or binning floats take the registers of both.
    if (an_sm < 16 * (2048 + counters / layout.windows_min) || layout.by_ticket || job->key_type == KEY_F32)
        layout.shape.blocks = job->device.sm_count, layout.shape.block = BLOCK_MAX;
    uint64_t teams = std::min<uint64_t>(layout.shape.blocks / layout.windows, job->events / (4 * BLOCK_MAX));
    layout.shape.blocks = layout.windows * std::max<uint64_t>(teams, 1 + (job->events >> 31));
    return layout;
}

template <unsigned SOURCES>
int spread_launch(const count_job *job, const spread_layout &layout)
{
    ranged_totals totals(job, 0, named_counters(job));
    return with_source<SOURCES>(job, [&]<class Source>(Source source) {
        if constexpr (std::is_same_v<Source, memory_source>)
            if (layout.by_ticket && compiled_for(spread_by_ticket<1>) >= 90) {
                RETURN_IF_ERROR(launch_zeroing(job, sizeof(ticket_counter)));
                return launch_overlapping(layout.windows == 1 ? spread_by_ticket<1> : spread_by_ticket<2>, job,
                                          layout.shape, source, layout.size, totals,
                                          static_cast<ticket_counter *>(job->scratch));
            }
        if (layout.by_lane)
            return zero_and_overlap(spread_lanes<Source>, job, layout.shape, source, totals);
        return zero_and_overlap(spread_count<Source>, job, layout.shape, source, layout.windows, layout.size, totals);
    });
}
