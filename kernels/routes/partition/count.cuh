// partition's second pass: counts one bucket at a time in shared memory, from its segment of every tile.
#pragma once

#include "../zeroing.cuh"
#include "parts.cuh"
#include "totals.cuh"

namespace countbench
{

constexpr uint32_t CHUNKS_IN_FLIGHT = 6; // loads, for each thread

// In chunks of the scratch.
struct segment {
    uint32_t start, length;
};

// Each lane brings a segment. The warp counts them as one list, so short segments leave no lane idle: the number of
// segments that end at or before a chunk says which it is in.
__device__ __forceinline__ void count_segments(const partition_layout &layout, segment mine, uint32_t first)
{
    __shared__ uint32_t all_origins[BLOCK_MAX];
    uint32_t lane = lane_rank(), *origins = all_origins + threadIdx.x - lane;
    uint32_t end = warp_running_sum(mine.length), all = __shfl_sync(ALL_LANES, end, WARP - 1);
    uint32_t rank = __popc(__ballot_sync(ALL_LANES, mine.length) & ((1u << lane) - 1));
    uint32_t *counts = shared_words(), size = layout.window_size;
    __syncwarp();
    if (mine.length)
        origins[rank] = mine.start - (end - mine.length);
    __syncwarp();
    for (uint32_t done = 0; done < all; done += CHUNKS_IN_FLIGHT * WARP) {
        uint4 chunks[CHUNKS_IN_FLIGHT];
#pragma unroll
        for (uint32_t i = 0, line = done; i < CHUNKS_IN_FLIGHT; i++, line += WARP) {
            uint32_t ending = warp_or(__funnelshift_lc(0, mine.length != 0, end - line));
            if (line + lane < all) // no read-only load: the first pass writes the chunks while this kernel lives
                chunks[i] = __ldcg(layout.chunks + (origins[__popc(ending << (WARP - 1 - lane))] + line + lane));
            origins += __popc(ending);
        }
#pragma unroll
        for (uint32_t i = 0, index = done + lane; i < CHUNKS_IN_FLIGHT; i++, index += WARP)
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

// One warp would take too long over a bucket that is all in a few tiles, so the block shares the first long segments.
struct long_segments {
    static constexpr uint32_t ROOM = 2 * WARP, SHORT = 512;
    uint32_t offered;
    segment taken[ROOM];

    __device__ bool takes(segment one)
    {
        uint32_t place = one.length > SHORT ? atomicAdd(&offered, 1) : ROOM;
        if (place < ROOM)
            taken[place] = one;
        return place < ROOM;
    }

    // After a barrier: this warp's share of one.
    __device__ segment slice(uint32_t place) const
    {
        constexpr uint32_t WARPS = BLOCK_MAX / WARP;
        segment whole = place < offered ? taken[place] : segment{};
        uint32_t warp = threadIdx.x / WARP, before = whole.length * warp / WARPS;
        return {whole.start + before, whole.length * (warp + 1) / WARPS - before};
    }
};

// In each round every thread brings a tile, looked up a round ahead. The last come first, as L2 may still have those.
__device__ __forceinline__ void count_part(const partition_layout &layout, uint32_t tiles, const assignment &work,
                                           long_segments &shared)
{
    uint32_t tile, found, stored;
    // Tiles that are neighbours, or an equal way apart, go to different warps and parts.
    auto look_up = [&](uint32_t round) {
        uint32_t line = round * WARP + lane_rank();
        uint32_t group = line * WARP + (threadIdx.x / WARP ^ line * GOLDEN >> 27);
        uint32_t part = work.part + generator_scale(group * GOLDEN, work.parts);
        tile = group * work.parts + min(part, part - work.parts);
        found = tile < tiles ? layout.segments[size_t(tile) * layout.buckets + work.bucket] : 0;
        stored = layout.stored[tile % layout.shape.blocks];
    };
    uint32_t round = (tiles - 1) / work.parts / BLOCK_MAX, first = work.window * layout.window_size;
    for (look_up(round); round != UINT32_MAX; round--) {
        segment mine = {tile * layout.tile_chunks + (found & 0xFFFF),
                        tile < stored * layout.shape.blocks ? found >> 16 : 0};
        if (round)
            look_up(round - 1);
        count_segments(layout, shared.takes(mine) ? segment{} : mine, first);
    }
    __syncthreads();
    for (uint32_t place = 0; place < min(shared.offered, shared.ROOM); place += WARP)
        count_segments(layout, shared.slice(place + lane_rank()), first);
}

static __global__ void __launch_bounds__(BLOCK_MAX)
    partition_count(const __grid_constant__ partition_layout layout, const __grid_constant__ total_range totals)
{
    assume_one_dimension();
    __shared__ uint32_t next_turn;
    __shared__ long_segments shared;
    uint32_t size = layout.window_size;
    let_next_kernel_start();
    zeroed_shared_words(size);
    await_earlier_kernel();
    uint32_t tiles = min(layout.stored[layout.shape.blocks] * layout.shape.blocks, layout.tiles);
    if (!tiles)
        return;
    part_list list(layout);
    for (uint32_t turn = blockIdx.x; list.has(turn); turn = next_turn) {
        if (threadIdx.x == 0)
            shared.offered = 0;
        assignment work = list.find(turn);
        bool alone = layout.starts_at_zero && work.parts == 1 && !layout.added_to[work.bucket];
        count_part(layout, tiles, work, shared);
        __syncthreads();
        uint32_t drawn = threadIdx.x ? 0 : atomicAdd(layout.parts_taken, 1);
        uint32_t first = work.window * size;
        total_range part =
            totals.part((work.bucket << layout.low_bits) + first, min(size, layout.low_mask + 1 - first));
        if (part.wide)
            move_counts<u64>(first, size, part, alone);
        else
            move_counts<uint32_t>(first, size, part, alone);
        if (threadIdx.x == 0)
            next_turn = gridDim.x + drawn;
        __syncthreads();
    }
}

} // namespace countbench
