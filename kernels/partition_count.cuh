// partition's second pass: counts one bucket at a time in shared memory, from its segment of every tile.
//
// Skew cannot unbalance it, since a bucket gets parts in proportion to its keys. A part sees fewer than 2^32 keys.
#pragma once

#include "partition_layout.cuh"

constexpr uint32_t CHUNKS_IN_FLIGHT = 4; // loads, for each thread

// Part `part` of `parts` takes every parts-th tile of its bucket. With no parts, the work is done.
struct assignment {
    uint32_t bucket, part, parts, window;
};

__device__ __forceinline__ assignment take_assignment(const partition_layout &layout)
{
    constexpr uint32_t SHARE = BUCKETS_MAX / BLOCK_MAX;
    __shared__ assignment found;
    __shared__ uint32_t ticket;
    if (threadIdx.x == 0)
        ticket = atomicAdd(layout.parts_taken, 1);
    u64 chunks[SHARE], my_chunks = 0;
    for (uint32_t i = 0, b = threadIdx.x * SHARE; i < SHARE; i++, b++)
        my_chunks += chunks[i] = b < layout.buckets ? layout.bucket_chunks[b] : 0;
    // A part must also be large enough to pay for zeroing and merging its counters.
    u64 part_chunks = max(block_sum(my_chunks) / layout.parts_wanted + 1, u64(4 << layout.low_bits) / CHUNK_KEYS);
    uint32_t parts[SHARE], mine = 0;
    for (uint32_t i = 0; i < SHARE; i++)
        mine += parts[i] = chunks[i] ? layout.parts_min + uint32_t((chunks[i] - 1) / part_chunks) : 0;
    if (threadIdx.x == 0)
        found.parts = 0;
    uint32_t first = block_sum_before(mine), taken = ticket / layout.windows;
    for (uint32_t i = 0; i < SHARE; first += parts[i++])
        if (taken - first < parts[i])
            found = {threadIdx.x * SHARE + i, taken - first, parts[i], ticket % layout.windows};
    __syncthreads();
    return found;
}

// As spread_over_banks does, but for both halves of a word at once.
__device__ __forceinline__ uint32_t spread_pair(uint32_t pair)
{
    return pair ^ ((pair >> 5 ^ pair >> 10) & 0x001F001F);
}

// Each lane brings a segment. The warp counts them as one list of chunks, so short segments leave no lane idle.
__device__ __forceinline__ void count_segments(const uint4 *segment, uint32_t length, uint32_t *counts, uint32_t first,
                                               uint32_t size)
{
    uint32_t end = warp_running_sum(length), all = __shfl_sync(ALL_LANES, end, WARP - 1);
    uintptr_t origin = reinterpret_cast<uintptr_t>(segment - (end - length));
    for (uint32_t done = 0; done < all; done += CHUNKS_IN_FLIGHT * WARP) {
        uint4 chunks[CHUNKS_IN_FLIGHT];
#pragma unroll
        for (uint32_t i = 0, index = done + threadIdx.x % WARP; i < CHUNKS_IN_FLIGHT; i++, index += WARP) {
            uint32_t owner = 0;
#pragma unroll
            for (uint32_t step = WARP / 2; step; step /= 2)
                owner += __shfl_sync(ALL_LANES, end, owner + step - 1) <= index ? step : 0;
            const uint4 *chunk = reinterpret_cast<const uint4 *>(__shfl_sync(ALL_LANES, origin, owner)) + index;
            if (index < all)
                chunks[i] = __ldg(chunk);
        }
#pragma unroll
        for (uint32_t i = 0, index = done + threadIdx.x % WARP; i < CHUNKS_IN_FLIGHT; i++, index += WARP)
            if (index < all) {
                uint32_t pairs[] = {chunks[i].x, chunks[i].y, chunks[i].z, chunks[i].w};
#pragma unroll
                for (uint32_t pair : pairs) {
                    pair = spread_pair(pair); // padding, like a key of another window, goes to the spare counter
                    atomicAdd(&counts[min((pair & 0xFFFF) - first, size)], 1);
                    atomicAdd(&counts[min((pair >> 16) - first, size)], 1);
                }
            }
    }
}

static __global__ void __launch_bounds__(BLOCK_MAX)
    partition_count(const __grid_constant__ partition_layout layout, ranged_totals totals)
{
    for (assignment work; (work = take_assignment(layout)).parts;) {
        uint32_t size = layout.window_size, first = work.window * size, *counts = zeroed_shared_words(size);
        // Neighbouring tiles go to different warps, in case the bucket is all in a few of them.
        uint32_t turn = threadIdx.x % WARP * (BLOCK_MAX / WARP) + threadIdx.x / WARP;
        for (uint64_t base = work.part; base < layout.stream.tiles; base += uint64_t(work.parts) * BLOCK_MAX) {
            uint64_t tile = base + uint64_t(turn) * work.parts;
            uint32_t start = 0, end = 0;
            if (tile < layout.stream.tiles && layout.stored[tile]) {
                const uint16_t *starts = layout.starts + tile * (layout.buckets + 1) + work.bucket;
                start = starts[0], end = starts[1];
            }
            count_segments(layout.chunks + tile * layout.tile_chunks + start, end - start, counts, first, size);
        }
        __syncthreads();
        uint32_t bucket_start = totals.first + (work.bucket << layout.low_bits);
#pragma unroll 4
        for (uint32_t i = threadIdx.x; i < min(size, layout.low_mask + 1 - first); i += BLOCK_MAX)
            if (uint32_t count = counts[i])
                totals.add(bucket_start + spread_pair(first + i), count);
    }
}
