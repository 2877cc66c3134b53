// partition's first pass: sorts each tile into buckets by the keys' high bits, and stores the low bits in 16.
//
// A bucket has a cursor for each lane, or for each few, so lanes hardly queue however the keys fall.
#pragma once

#include "partition_filter.cuh"

constexpr uint32_t GROUP = 4; // cursors that a thread advances before it needs the first answer

__device__ __forceinline__ uint32_t skewed(uint32_t byte)
{
    return byte + sizeof(uint4) * __umulhi(byte, UINT32_MAX / (SKEW_CHUNKS * sizeof(uint4)) + 1);
}

// Turns the sizes into cursors, in bytes: the segments end to end, each with its last chunk full of padding. Returns
// the chunks used. A thread takes four of a bucket's cursors.
__device__ __forceinline__ uint32_t lay_segments_out(const partition_layout &layout, uint32_t tile)
{
    uint4 *cursors = shared_at<uint4>(layout.cursors_at);
    uint16_t *starts = layout.starts + size_t(tile) * (layout.buckets + 1);
    uint32_t lane = threadIdx.x % WARP, group_bits = layout.copy_bits - 2, others = (1u << group_bits) - 1;
    uint32_t used = 0, end = layout.buckets << group_bits;
    for (uint32_t mine = threadIdx.x; mine - threadIdx.x < end; mine += blockDim.x) {
        uint4 sizes = mine < end ? cursors[mine] : uint4{};
        uint32_t keys = sizes.x + sizes.y + sizes.z + sizes.w, through_me = warp_running_sum(keys);
        uint32_t in_bucket = through_me - __shfl_sync(ALL_LANES, through_me - keys, lane & ~others);
        bool last = (lane & others) == others;
        uint32_t chunks = last ? (in_bucket + CHUNK_KEYS - 1) / CHUNK_KEYS : 0, all;
        uint32_t start = used + block_sum_before(chunks, &all);
        uint32_t x = 2 * (start * CHUNK_KEYS + in_bucket - keys), y = x + 2 * sizes.x, z = y + 2 * sizes.y;
        if (mine < end)
            cursors[mine] = {x, y, z, z + 2 * sizes.z};
        if (mine < end && last)
            starts[mine >> group_bits] = start;
        if (chunks) {
            shared_at<uint32_t>(layout.chunks_so_far_at)[mine >> group_bits] += chunks;
            *shared_at<uint4>(layout.sorted_at + skewed((start + chunks - 1) * sizeof(uint4))) = {PADDING, PADDING,
                                                                                                  PADDING, PADDING};
        }
        used += all;
        if (threadIdx.x <= others) // the spare bucket, for misses
            cursors[end + threadIdx.x] = {1u << 30, 1u << 30, 1u << 30, 1u << 30};
        __syncthreads();
    }
    if (threadIdx.x == 0) {
        starts[layout.buckets] = used;
        layout.stored[tile] = true;
    }
    return used;
}

// Leaves the tile sorted in shared memory, and returns its length in chunks.
__device__ __forceinline__ uint32_t sort_tile(const tile_keys &keys, const partition_layout &layout, uint32_t tile,
                                              uint32_t first_bucket)
{
    uint32_t own = layout.cursors_at + threadIdx.x % (1u << layout.copy_bits) * sizeof(uint32_t);
    uint32_t bucket_bytes = sizeof(uint32_t) << layout.copy_bits;
    auto cursor = [&](uint32_t key, uint32_t low_bits) {
        return shared_at<uint32_t>(min((key >> low_bits) - first_bucket, layout.buckets) * bucket_bytes + own);
    };
#pragma unroll
    for (uint32_t key : keys)
        atomicAdd(cursor(key, layout.low_bits), 1);
    __syncthreads();
    uint32_t used = lay_segments_out(layout, tile);

    // Equal to low_bits. If the compiler knew, it would keep every key's cursor from the count, and spill.
    const uint32_t same_bits = __popc(layout.low_mask);
#pragma unroll
    for (uint32_t group = 0; group < THREAD_KEYS; group += GROUP) {
        uint32_t places[GROUP];
#pragma unroll
        for (uint32_t i = 0; i < GROUP; i++)
            places[i] = atomicAdd(cursor(keys[group + i], same_bits), sizeof(uint16_t));
#pragma unroll
        for (uint32_t i = 0; i < GROUP; i++)
            if (places[i] < 1u << 30)
                *shared_at<uint16_t>(layout.sorted_at + skewed(places[i])) = keys[group + i] & layout.low_mask;
    }
    return used;
}

__device__ __forceinline__ void store_tile(const partition_layout &layout, uint32_t tile, uint32_t used)
{
    __syncthreads();
    uint4 *stored = layout.chunks + size_t(tile) * layout.tile_chunks;
    for (uint32_t i = threadIdx.x; i < used; i += blockDim.x)
        stored[i] = *shared_at<uint4>(layout.sorted_at + skewed(i * sizeof(uint4)));
    for (uint32_t i = threadIdx.x; i < layout.buckets << layout.copy_bits >> 2; i += blockDim.x)
        shared_at<uint4>(layout.cursors_at)[i] = {};
}

// Static, like the second pass, so that jit.cu has copies of its own.
template <class Source>
static __global__ void __launch_bounds__(BLOCK_MAX)
    partition_split(Source source, const __grid_constant__ partition_layout layout, ranged_totals totals)
{
    const tiling &stream = layout.stream;
    auto warp_start = [&](uint32_t tile) {
        return uint64_t(tile) * stream.tile_quads + threadIdx.x / WARP * WARP * THREAD_QUADS;
    };
    add_loose_keys(source, totals);
    tile_walk walk(blockIdx.x, gridDim.x);
    uint32_t tile = walk.next(stream, gridDim.x, false), debt = 0;
    if (tile == stream.tiles)
        return;

    tile_keys keys;
    load_keys<THREAD_QUADS>(source, warp_start(tile), keys);
    zeroed_shared_words(layout.sorted_at / sizeof(uint32_t));
    while (tile < stream.tiles) {
        uint32_t next = walk.next(stream, gridDim.x, false);
        if (stream.prefetch)
            prefetch_quads(source, warp_start(next), WARP * THREAD_QUADS);
        bool sorts = filter_tile(keys, debt, layout, totals);
        uint32_t used = sorts ? sort_tile(keys, layout, tile, totals.first >> layout.low_bits) : 0;
        load_keys<THREAD_QUADS>(source, warp_start(next), keys); // in flight while this tile is stored
        if (sorts)
            store_tile(layout, tile, used);
        tile = next;
    }

    __syncthreads();
    key_cache(layout.slot_bits).flush(totals);
    for (uint32_t bucket = threadIdx.x; bucket < layout.buckets; bucket += blockDim.x)
        if (uint32_t chunks = shared_at<uint32_t>(layout.chunks_so_far_at)[bucket])
            atomicAdd(&layout.bucket_chunks[bucket], u64(chunks));
}
