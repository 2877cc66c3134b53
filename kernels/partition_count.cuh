// partition's second pass: counts one bucket at a time in shared memory, from its segment of every tile.
#pragma once

#include "partition_parts.cuh"
#include "zeroing.cuh"

constexpr uint32_t LANE_SEGMENTS = 2, CHUNKS_IN_FLIGHT = 4; // that a lane brings at a time; loads, for each thread

// As spread_over_banks does, but for both halves of a word at once.
__device__ __forceinline__ uint32_t spread_pair(uint32_t pair)
{
    return pair ^ ((pair >> 5 & 0x03FF03FF) * 39 >> 5 & 0x001F001F);
}

// Each lane brings some segments, in chunks from `base`. The warp counts them as one list, so short segments leave no
// lane idle: the number of segments that end at or before a chunk says which it is in.
__device__ __forceinline__ void count_segments(const uint4 *base, const uint32_t (&starts)[LANE_SEGMENTS],
                                               const uint32_t (&lengths)[LANE_SEGMENTS], uint32_t *counts,
                                               uint32_t first, uint32_t size)
{
    __shared__ uint32_t all_origins[BLOCK_MAX * LANE_SEGMENTS];
    uint32_t lane = threadIdx.x % WARP, *origins = all_origins + (threadIdx.x - lane) * LANE_SEGMENTS;
    // One running sum has the chunks in its upper bits, and the segments that are not empty in its lowest 8.
    uint32_t mine = 0, ends[LANE_SEGMENTS];
#pragma unroll
    for (uint32_t length : lengths)
        mine += length << 8 | (length != 0);
    uint32_t running = warp_running_sum(mine), all = __shfl_sync(ALL_LANES, running, WARP - 1) >> 8;
    running -= mine;
    __syncwarp();
#pragma unroll
    for (uint32_t i = 0; i < LANE_SEGMENTS; i++) {
        if (lengths[i]) {
            origins[running & 0xFF] = starts[i] - (running >> 8);
            running += lengths[i] << 8 | 1;
        }
        ends[i] = running >= 1 << 8 ? running >> 8 : UINT32_MAX;
    }
    __syncwarp();
    for (uint32_t done = 0; done < all; done += CHUNKS_IN_FLIGHT * WARP) {
        uint4 chunks[CHUNKS_IN_FLIGHT];
#pragma unroll
        for (uint32_t i = 0, row = done; i < CHUNKS_IN_FLIGHT; i++, row += WARP) {
            uint32_t ending = 0;
#pragma unroll
            for (uint32_t end : ends)
                ending |= __funnelshift_lc(0, 1, end - row);
            ending = warp_or(ending);
            if (row + lane < all)
                chunks[i] = __ldg(base + (origins[__popc(ending << (WARP - 1 - lane))] + row + lane));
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
class long_segments
{
  public:
    __device__ void clear() { count = 0; }

    __device__ bool takes(uint32_t start, uint32_t length)
    {
        uint32_t place = length > 512 ? atomicAdd(&count, 1) : ROOM;
        if (place < ROOM)
            starts[place] = start, lengths[place] = length;
        return place < ROOM;
    }

    // After a barrier: this warp's slice of one for each lane.
    __device__ void slices(uint32_t (&slice_starts)[LANE_SEGMENTS], uint32_t (&slice_lengths)[LANE_SEGMENTS]) const
    {
        uint32_t warp = threadIdx.x / WARP;
#pragma unroll
        for (uint32_t i = 0, place = threadIdx.x % WARP; i < LANE_SEGMENTS; i++, place += WARP) {
            uint32_t length = place < count ? lengths[place] : 0, before = length * warp / (BLOCK_MAX / WARP);
            slice_starts[i] = length ? starts[place] + before : 0;
            slice_lengths[i] = length * (warp + 1) / (BLOCK_MAX / WARP) - before;
        }
    }

  private:
    static constexpr uint32_t ROOM = LANE_SEGMENTS * WARP;
    uint32_t count, starts[ROOM], lengths[ROOM];
};

// The part's tiles, last first, as L2 may still have those. Their segments are looked up a round ahead.
__device__ __forceinline__ void count_part(const partition_layout &layout, const assignment &work, uint32_t *counts,
                                           long_segments &shared)
{
    constexpr uint32_t ROUND_ROWS = LANE_SEGMENTS * WARP;
    // Tiles that are neighbours, or an equal way apart, go to different warps and parts, in case a bucket is all in
    // those.
    auto tile_of = [&](uint32_t round, uint32_t i) {
        uint32_t row = round * ROUND_ROWS + i * WARP + threadIdx.x % WARP;
        uint32_t group = row * WARP + (threadIdx.x / WARP ^ row * key_cache::GOLDEN >> 27);
        uint32_t turn = work.part + generator_scale(group * key_cache::GOLDEN, work.parts);
        return group * work.parts + min(turn, turn - work.parts);
    };
    uint32_t tiles[LANE_SEGMENTS], found[LANE_SEGMENTS], stored[LANE_SEGMENTS];
    auto look_up = [&](uint32_t round) {
#pragma unroll
        for (uint32_t i = 0; i < LANE_SEGMENTS; i++) {
            uint32_t tile = tiles[i] = tile_of(round, i);
            found[i] = tile < layout.tiles ? layout.segments[size_t(tile) * layout.buckets + work.bucket] : 0;
            stored[i] = tile < layout.tiles ? layout.stored[tile / 32] : 0;
        }
    };
    uint32_t round = (layout.tiles - 1) / work.parts / (ROUND_ROWS * WARP), first = work.window * layout.window_size;
    uint32_t starts[LANE_SEGMENTS], lengths[LANE_SEGMENTS];
    for (look_up(round); round != UINT32_MAX; round--) {
#pragma unroll
        for (uint32_t i = 0; i < LANE_SEGMENTS; i++) {
            starts[i] = tiles[i] * layout.tile_chunks + (found[i] & 0xFFFF);
            lengths[i] =
                stored[i] >> tiles[i] % 32 & 1 && !shared.takes(starts[i], found[i] >> 16) ? found[i] >> 16 : 0;
        }
        if (round)
            look_up(round - 1);
        count_segments(layout.chunks, starts, lengths, counts, first, layout.window_size);
    }
    __syncthreads();
    shared.slices(starts, lengths);
    count_segments(layout.chunks, starts, lengths, counts, first, layout.window_size);
}

static __global__ void __launch_bounds__(BLOCK_MAX)
    partition_count(const __grid_constant__ partition_layout layout, const __grid_constant__ ranged_totals totals)
{
    __shared__ uint32_t next_ticket;
    __shared__ long_segments shared;
    uint32_t size = layout.window_size, *counts = zeroed_shared_words(size);
    await_earlier_kernel();
    part_list list(layout);
    for (uint32_t ticket = blockIdx.x; list.has(ticket); ticket = next_ticket) {
        if (threadIdx.x == 0)
            shared.clear();
        assignment work = list.find(ticket);
        uint32_t first = work.window * size, bucket_start = totals.first + (work.bucket << layout.low_bits);
        count_part(layout, work, counts, shared);
        __syncthreads();
        uint32_t drawn = threadIdx.x ? 0 : atomicAdd(layout.parts_taken, 1);
#pragma unroll 4
        for (uint32_t i = threadIdx.x; i < size; i += BLOCK_MAX) {
            if (uint32_t count = counts[i]; count && first + i <= layout.low_mask)
                totals.add(bucket_start + spread_pair(first + i), count);
            counts[i] = 0;
        }
        if (threadIdx.x == 0)
            next_ticket = gridDim.x + drawn;
        __syncthreads();
    }
}
