// Two passes. The first sorts each tile of keys into buckets by their high bits, in shared memory, and stores the low
// bits as 16-bit values. The second counts one bucket at a time in shared memory, from its segment of every tile.
// That moves 4 + 2 + 2 bytes a key, so half the ceiling is the most it can reach.
//
// Skew cannot overflow anything, since a tile's buckets are sized by counting first. It cannot unbalance the second
// pass either: a bucket gets blocks in proportion to its keys. Those count in 32 bits and see fewer than 2^32 keys.
#pragma once

#include "hot_key.cuh"

constexpr uint32_t SPLIT_BLOCK = BLOCK_MAX, SPLIT_QUADS = 8; // threads, and the quads that each holds
constexpr uint32_t TILE_QUADS = SPLIT_BLOCK * SPLIT_QUADS, TILE_KEYS = 4 * TILE_QUADS;
constexpr uint32_t BUCKETS_MIN = 32, BUCKETS_MAX = 2048, LOW_BITS_MAX = 15;

// A segment is padded to whole 16-byte chunks, so that the second pass needs no bounds. The padding counts into a spare
// counter, just past the bucket's own.
constexpr uint32_t CHUNK_KEYS = 8;
constexpr uint32_t GROUP = 4;            // cursors that a thread advances before it needs the first answer
constexpr uint32_t CHUNKS_IN_FLIGHT = 4; // loads, for each thread of the second pass
constexpr uint32_t WAVES = 2;            // times that the second pass fills the card

struct partition_layout {
    uint32_t counters, low_bits, low_mask, buckets;
    uint32_t table_bytes;        // of a word for each bucket, spare ones included
    uint32_t tiles, tile_chunks; // the room that a tile has
    uint32_t parts_min;          // of a bucket that is not empty
    uint32_t parts_wanted;       // of all buckets together
    u64 *bucket_chunks;          // [buckets], zeroed
    uint16_t *starts;            // [tiles][buckets + 1]: where each segment starts, in chunks
    uint4 *chunks;               // [tiles][tile_chunks]
    size_t scratch_bytes;
    count_plan split, count;
};

template <class Source>
__device__ __forceinline__ void load_tile(const Source &source, uint32_t tile, uint32_t (&keys)[4 * SPLIT_QUADS])
{
    uint64_t first = uint64_t(tile) * TILE_QUADS;
    auto load = [&](auto quad_at) {
#pragma unroll
        for (uint32_t i = 0; i < SPLIT_QUADS; i++) {
            uint4 quad = quad_at(first + i * SPLIT_BLOCK + threadIdx.x);
            keys[4 * i] = quad.x, keys[4 * i + 1] = quad.y, keys[4 * i + 2] = quad.z, keys[4 * i + 3] = quad.w;
        }
    };
    if (first + TILE_QUADS <= source.quads)
        load([&](uint64_t q) { return source.quad(q); });
    else
        load([&](uint64_t q) { return padded_quad(source, q); });
}

template <class Source, class Counter>
__device__ __forceinline__ void partition_split(const Source &source, const partition_layout &layout, Counter *totals)
{
    const uint32_t counters = layout.counters, low_bits = layout.low_bits, buckets = layout.buckets;
    uint32_t *sizes = shared_words(), *cursors = shared_at<uint32_t>(layout.table_bytes);
    uint32_t *chunks_so_far = shared_at<uint32_t>(2 * layout.table_bytes);
    uint4 *sorted = shared_at<uint4>(3 * layout.table_bytes);
    // Equal to low_bits. If the compiler knew, it would keep every key's bucket from the first step, and spill.
    const uint32_t same_bits = __popc(layout.low_mask);
    // Misses and the hot key go to spare buckets, one for each lane, which is cheaper than branching around them.
    uint32_t spare_key = (buckets + threadIdx.x % WARP) << low_bits, nowhere = layout.tile_chunks * CHUNK_KEYS;
    __shared__ uint32_t chunks_used;
    uint32_t share = divide_up(buckets, SPLIT_BLOCK); // of the buckets, for each thread to lay out
    uint32_t first_bucket = threadIdx.x * share, end_bucket = min(first_bucket + share, buckets);
    uint32_t padding = 0x10001u << low_bits;
    hot_key hot(source);
    for (uint32_t b = first_bucket; b < end_bucket; b++)
        sizes[b] = chunks_so_far[b] = 0;
    __syncthreads();

    uint32_t keys[4 * SPLIT_QUADS];
    load_tile(source, blockIdx.x, keys);
    for (uint32_t tile = blockIdx.x; tile < layout.tiles; tile += gridDim.x) {
        // 1. Count the tile's keys by bucket.
#pragma unroll
        for (uint32_t &key : keys) {
            key = !hot.takes(key) && key < counters ? key : spare_key;
            atomicAdd(&sizes[key >> low_bits], 1);
        }
        __syncthreads();

        // 2. Lay the segments out end to end, each with its last chunk full of padding.
        uint32_t my_chunks = 0;
        for (uint32_t b = first_bucket; b < end_bucket; b++)
            my_chunks += (sizes[b] + CHUNK_KEYS - 1) / CHUNK_KEYS;
        uint32_t start = block_sum_before(my_chunks);
        uint16_t *starts = layout.starts + size_t(tile) * (buckets + 1);
        for (uint32_t b = first_bucket; b < end_bucket; b++) {
            uint32_t chunks = (sizes[b] + CHUNK_KEYS - 1) / CHUNK_KEYS;
            starts[b] = start;
            cursors[b] = start * CHUNK_KEYS;
            start += chunks;
            chunks_so_far[b] += chunks;
            sizes[b] = 0;
            if (chunks)
                sorted[start - 1] = {padding, padding, padding, padding};
        }
        if (threadIdx.x < WARP)
            cursors[buckets + threadIdx.x] = nowhere;
        if (threadIdx.x == SPLIT_BLOCK - 1)
            starts[buckets] = chunks_used = start;
        __syncthreads();

        // 3. Move each key's low bits into its segment.
#pragma unroll
        for (uint32_t group = 0; group < 4 * SPLIT_QUADS; group += GROUP) {
            uint32_t places[GROUP];
#pragma unroll
            for (uint32_t i = 0; i < GROUP; i++)
                places[i] = atomicAdd(&cursors[keys[group + i] >> same_bits], 1);
#pragma unroll
            for (uint32_t i = 0; i < GROUP; i++)
                if (places[i] < nowhere)
                    reinterpret_cast<uint16_t *>(sorted)[places[i]] = keys[group + i] & layout.low_mask;
        }
        load_tile(source, tile + gridDim.x, keys); // in flight while this tile is stored
        __syncthreads();

        // 4. Store the sorted tile.
        uint4 *stored = layout.chunks + size_t(tile) * layout.tile_chunks;
        for (uint32_t i = threadIdx.x; i < chunks_used; i += SPLIT_BLOCK)
            stored[i] = sorted[i];
    }

    hot.add_to(totals, 0, counters);
    for (uint32_t b = first_bucket; b < end_bucket; b++)
        if (chunks_so_far[b])
            atomicAdd(&layout.bucket_chunks[b], u64(chunks_so_far[b]));
}

// Part `part` of `parts` takes every parts-th tile of its bucket. With no parts, the block is not needed.
struct assignment {
    uint32_t bucket, part, parts;
};

__device__ __forceinline__ assignment find_assignment(const partition_layout &layout)
{
    constexpr uint32_t SHARE = BUCKETS_MAX / BLOCK_MAX;
    __shared__ assignment found;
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
    uint32_t first = block_sum_before(mine);
    for (uint32_t i = 0; i < SHARE; first += parts[i++])
        if (blockIdx.x - first < parts[i])
            found = {threadIdx.x * SHARE + i, blockIdx.x - first, parts[i]};
    __syncthreads();
    return found;
}

// Each lane brings a segment. The warp counts them as one list of chunks, so short segments leave no lane idle.
__device__ __forceinline__ void count_segments(const uint4 *segment, uint32_t length, uint32_t *counts)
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
                    atomicAdd(&counts[pair & 0xFFFF], 1);
                    atomicAdd(&counts[pair >> 16], 1);
                }
            }
    }
}

template <class Counter>
__device__ __forceinline__ void partition_count(const partition_layout &layout, Counter *totals)
{
    assignment work = find_assignment(layout);
    if (!work.parts)
        return;
    uint32_t size = 1u << layout.low_bits, first = work.bucket * size;
    uint32_t *counts = zeroed_shared_words(size + 1);
    // Neighbouring tiles go to different warps, in case the bucket is all in a few of them.
    uint32_t turn = threadIdx.x % WARP * (BLOCK_MAX / WARP) + threadIdx.x / WARP;
    for (uint64_t base = work.part; base < layout.tiles; base += uint64_t(work.parts) * BLOCK_MAX) {
        uint64_t tile = base + uint64_t(turn) * work.parts;
        uint32_t start = 0, end = 0;
        if (tile < layout.tiles) {
            const uint16_t *starts = layout.starts + tile * (layout.buckets + 1) + work.bucket;
            start = starts[0], end = starts[1];
        }
        count_segments(layout.chunks + tile * layout.tile_chunks + start, end - start, counts);
    }
    merge_block(counts, min(size, layout.counters - first), totals + first);
}

inline partition_layout partition_lay_out(const count_job *job, void *scratch)
{
    const device_limits &device = job->device;
    partition_layout layout = {job->counters};
    // Tens of buckets at least, or the lanes of a warp would queue for their cursors.
    while (layout.low_bits < LOW_BITS_MAX && (job->counters - 1) >> layout.low_bits >= BUCKETS_MIN &&
           2 * sizeof(uint32_t) << layout.low_bits < device.shared_bytes_per_block)
        layout.low_bits++;
    layout.buckets = divide_up(job->counters, 1u << layout.low_bits);
    layout.low_mask = (1u << layout.low_bits) - 1;
    layout.table_bytes = round_up(layout.buckets + WARP, WARP) * sizeof(uint32_t);
    layout.tiles = divide_up(job->events / 4 + LOOSE_QUADS, TILE_QUADS);
    layout.tile_chunks = round_up(TILE_KEYS / CHUNK_KEYS + layout.buckets * (CHUNK_KEYS - 1) / CHUNK_KEYS, 8);
    layout.parts_min = 1 + (job->events >> 31);

    // Each bucket rounds its parts up, by half a part on average. Among a few large parts, one too many is a whole
    // wave.
    layout.parts_wanted = WAVES * device.sm_count - (layout.buckets <= device.sm_count ? layout.buckets * 3 / 4 : 0);
    uint32_t parts_max = layout.buckets * layout.parts_min + layout.parts_wanted;
    layout.count = {parts_max, BLOCK_MAX, ((1u << layout.low_bits) + 1) * sizeof(uint32_t)};
    layout.split = {std::min(layout.tiles, device.sm_count), SPLIT_BLOCK,
                    layout.tile_chunks * sizeof(uint4) + 3 * layout.table_bytes};

    auto carve = [&](size_t bytes) {
        uintptr_t start = uintptr_t(scratch) + layout.scratch_bytes;
        layout.scratch_bytes += round_up(bytes, 256);
        return start;
    };
    layout.bucket_chunks = reinterpret_cast<u64 *>(carve(layout.buckets * sizeof(u64)));
    layout.starts = reinterpret_cast<uint16_t *>(carve(size_t(layout.tiles) * (layout.buckets + 1) * sizeof(uint16_t)));
    layout.chunks = reinterpret_cast<uint4 *>(carve(size_t(layout.tiles) * layout.tile_chunks * sizeof(uint4)));
    return layout;
}

inline const char *plan_partition(const count_job *job, count_plan *plan)
{
    partition_layout layout = partition_lay_out(job, nullptr);
    *plan = layout.split;
    plan->scratch_bytes = layout.scratch_bytes;
    if (layout.buckets > BUCKETS_MAX || plan->shared_bytes + 1024 > job->device.shared_bytes_per_block)
        return "this card's shared memory is too small for so many buckets";
    return unless_shape_given(job);
}
