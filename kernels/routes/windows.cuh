// shared_atomic and shared_windows, made proof against the streams that slow them: keys that crowd one bank, and on
// sm_75 lanes that hold the same key. A window is the range of counters that one block holds in shared memory.
//
// Exact because every update is atomic, each key is in exactly one window, and a block sees fewer than 2^32 keys.
#pragma once

#include "../countbench/dense_table.cuh"
#include "route.cuh"
#include "tile_queue.cuh"

namespace countbench
{

struct windows_layout {
    route kind;                       // WINDOWS, LANE_COPIES or QUEUED_WINDOWS
    uint32_t counters, windows, size; // that the keys can name; their windows, and the counters in each
    count_plan shape;
};

// For a whole block, with its shared memory at zero. read(visit) calls visit(uint4) on its share of the keys.
template <placing PLACING, class Read>
__device__ __forceinline__ void count_in_window(Read read, uint32_t windows, uint32_t size, const total_range &totals)
{
    // Without the min, the compiler multiplies again for each key.
    uint32_t first = min(blockIdx.x % windows * size, totals.size);
    dense_table<PLACING> table = {shared_words(), size};
    read([&](uint4 quad) { table.add_four(quad, first); });
    __syncthreads();
    await_earlier_kernel();
    table.for_each([&](uint32_t key, uint32_t count) { totals.add(first + key, count); });
}

// Generated keys have no stride, and no wait for DRAM in which spreading them over the banks would be free.
template <class Source>
__device__ __forceinline__ void count_share(const Source &source, uint32_t windows, uint32_t size,
                                            const total_range &totals)
{
    constexpr placing PLACING = decoding<Source> ? placing::SPREAD_OUTSIDE_CLUSTERS : placing::IN_ORDER;
    constexpr int IN_FLIGHT = wide_loads<Source> ? 2 : 4;
    auto read = [&](auto visit) { for_each_quad<IN_FLIGHT>(for_rereading(source), visit, window_team(windows)); };
    count_in_window<PLACING>(read, windows, size, totals);
}

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    windows_count(Source source, uint32_t windows, uint32_t size, total_range totals)
{
    assume_one_dimension();
    let_next_kernel_start();
    zeroed_shared_words(size);
    count_share(source, windows, size, totals);
}

template <uint32_t WINDOWS>
__global__ void __launch_bounds__(BLOCK_MAX, 1) TEAM_OF(WINDOWS)
    queued_windows_count(memory_source source, uint32_t size, total_range totals, tile_counter *drawn)
{
#if __CUDA_ARCH__ >= 900
    assume_one_dimension();
    let_next_kernel_start();
    zeroed_shared_words(size);
    auto read = [&](auto visit) { for_each_drawn_quad<WINDOWS>(source, visit, *drawn); };
    count_in_window<placing::SPREAD>(read, WINDOWS, size, totals);
#endif
}

// A copy of the counters for each lane, in the lane's own bank: no two lanes ever meet. Bytes arrive too fast for less.
template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX) lane_copies_count(Source source, total_range totals)
{
    assume_one_dimension();
    let_next_kernel_start();
    uint32_t lane = lane_rank(), *counts = zeroed_shared_words(totals.size * WARP) + lane;
    for_each_key<4>(source, [&](uint32_t key) { atomicAdd(&counts[min(key, totals.size) * WARP], 1); });
    __syncthreads();
    await_earlier_kernel();
    for (uint32_t key = threadIdx.x; key < totals.size; key += blockDim.x) {
        uint32_t count = 0;
#pragma unroll 8
        for (uint32_t copy = 0; copy < WARP; copy++)
            count += shared_words()[key * WARP + (copy ^ lane)];
        if (count)
            totals.add(key, count);
    }
}

template <class Source>
int count_by(const count_job *job, const windows_layout &layout, Source source)
{
    total_range totals(job, 0, layout.counters);
    if constexpr (std::is_same_v<Source, memory_source>)
        if (layout.kind == route::QUEUED_WINDOWS && job->scratch && compiled_for(queued_windows_count<1>) >= 90) {
            RETURN_IF_ERROR(launch_zeroing(job, sizeof(tile_counter)));
            return launch_overlapping(layout.windows == 1 ? queued_windows_count<1> : queued_windows_count<2>, job,
                                      layout.shape, source, layout.size, totals,
                                      static_cast<tile_counter *>(job->scratch));
        }
    if (layout.kind == route::LANE_COPIES)
        return zero_and_overlap(lane_copies_count<Source>, job, layout.shape, source, totals);
    return zero_and_overlap(windows_count<Source>, job, layout.shape, source, layout.windows, layout.size, totals);
}

} // namespace countbench
