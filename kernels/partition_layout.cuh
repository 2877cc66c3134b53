// What the two passes of partition.cuh share: the sizes, and the places in shared memory and in the scratch.
#pragma once

#include "key_cache.cuh"
#include "tile.cuh"

constexpr uint32_t BUCKETS_MIN = 32, BUCKETS_MAX = 2048, LOW_BITS_MIN = 5, LOW_BITS_MAX = 15;

// A segment is padded to whole 16-byte chunks, so that the second pass needs no bounds.
constexpr uint32_t CHUNK_KEYS = 8, PADDING = 0x80008000;

// The sorted tile skips a chunk after so many, or cursors an equal way apart would all be in one bank.
constexpr uint32_t SKEW_CHUNKS = 37;

constexpr uint32_t WAVES = 2; // parts of the second pass for each SM

struct partition_layout {
    tiling stream;
    uint32_t low_bits, low_mask, buckets;
    uint32_t rounds; // of both passes, each for the next `buckets` buckets: more than 1 only on a small card

    // The first pass's shared memory, in this order.
    uint32_t slot_bits, probe_bits, copy_bits; // log2 of the cache's slots, of the probe's, of a bucket's cursors
    uint32_t probe_at, cursors_at, chunks_so_far_at, sorted_at;
    uint32_t flush_allowance; // sectors, for each tile

    // The second pass.
    uint32_t windows, window_size; // of a bucket, where shared memory cannot hold a whole one
    uint32_t parts_min;            // of a bucket that is not empty
    uint32_t parts_wanted;         // of all buckets together

    // The scratch. The first three start at zero.
    u64 *bucket_chunks; // [buckets]
    uint32_t *parts_taken;
    uint8_t *stored;  // [tiles]: whether the tile has segments
    uint16_t *starts; // [tiles][buckets + 1]: where each segment starts, in chunks
    uint4 *chunks;    // [tiles][tile_chunks]
    uint32_t tile_chunks;
    size_t zeroed_bytes, scratch_bytes;
    count_plan split, count;
};

// Whether the first pass fits the card with so many threads and cache slots.
inline bool partition_fit_split(const count_job *job, partition_layout &layout, uint32_t thread_bits,
                                uint32_t slot_bits)
{
    uint32_t threads = 1u << thread_bits;
    layout.stream = tile_stream(job, threads);
    layout.slot_bits = slot_bits;
    layout.probe_bits = thread_bits + 1;
    for (layout.copy_bits = 5; layout.copy_bits > 2 && layout.buckets << layout.copy_bits > 4 * threads;)
        layout.copy_bits--;
    layout.tile_chunks = round_up((threads * THREAD_KEYS + layout.buckets * (CHUNK_KEYS - 1)) / CHUNK_KEYS, 8);
    layout.probe_at = key_cache::bytes(slot_bits);
    layout.cursors_at = layout.probe_at + (sizeof(uint32_t) << layout.probe_bits);
    layout.chunks_so_far_at = layout.cursors_at + (sizeof(uint32_t) * (layout.buckets + 1) << layout.copy_bits);
    layout.sorted_at = layout.chunks_so_far_at + round_up(sizeof(uint32_t) * layout.buckets, sizeof(uint4));
    // A block's cache counts in 32 bits.
    uint32_t blocks = std::max<uint64_t>(std::min(layout.stream.tiles, job->device.sm_count), 1 + (job->events >> 31));
    layout.split = {blocks, threads,
                    layout.sorted_at + (layout.tile_chunks + layout.tile_chunks / SKEW_CHUNKS) * sizeof(uint4)};
    return layout.split.shared_bytes + 1024 <= job->device.shared_bytes_per_block;
}

// The largest tile that fits beside a cache that is worth having, in the fewest rounds.
inline void partition_size_split(const count_job *job, partition_layout &layout)
{
    uint32_t all_buckets = divide_up(job->counters, 1u << layout.low_bits);
    for (layout.rounds = 1;; layout.rounds++) {
        layout.buckets = divide_up(all_buckets, layout.rounds);
        for (uint32_t thread_bits = 10; thread_bits >= 8; thread_bits--)
            for (uint32_t slot_bits = thread_bits + 3; slot_bits >= thread_bits + 2; slot_bits--)
                if (partition_fit_split(job, layout, thread_bits, slot_bits))
                    return;
        if (layout.buckets == 1)
            return;
    }
}

inline partition_layout partition_lay_out(const count_job *job, void *scratch)
{
    const device_limits &device = job->device;
    partition_layout layout = {};
    uint32_t words = (device.shared_bytes_per_block - 1024) / sizeof(uint32_t) / WARP * WARP - WARP;
    // A bucket that takes several windows is better than hundreds of tiny segments.
    for (layout.low_bits = LOW_BITS_MIN; layout.low_bits < LOW_BITS_MAX; layout.low_bits++)
        if ((job->counters - 1) >> layout.low_bits < (2u << layout.low_bits <= words ? BUCKETS_MIN : 256))
            break;
    layout.low_mask = (1u << layout.low_bits) - 1;
    partition_size_split(job, layout);
    // Atomics that miss L2 are several times dearer.
    layout.flush_allowance = layout.stream.tile_quads / (totals_bytes(job) <= device.l2_bytes / 2 ? 4 : 12);

    layout.windows = divide_up(1u << layout.low_bits, words);
    layout.window_size = round_up(divide_up(1u << layout.low_bits, layout.windows), WARP);
    layout.parts_min = 1 + (job->events >> 31);
    // Each bucket rounds its parts up, by half a part on average. Among a few large parts, one too many is a whole
    // wave.
    layout.parts_wanted = WAVES * device.sm_count - (layout.buckets <= device.sm_count ? layout.buckets * 3 / 4 : 0);
    layout.count = {device.sm_count, BLOCK_MAX, (layout.window_size + 1) * sizeof(uint32_t)};

    auto carve = [&]<class Element>(Element *&array, size_t count) {
        array = reinterpret_cast<Element *>(uintptr_t(scratch) + layout.scratch_bytes);
        layout.scratch_bytes += round_up(count * sizeof(Element), 256);
    };
    size_t tiles = layout.stream.tiles;
    carve(layout.bucket_chunks, layout.buckets);
    carve(layout.parts_taken, 1);
    carve(layout.stored, tiles);
    layout.zeroed_bytes = layout.scratch_bytes;
    carve(layout.starts, tiles * (layout.buckets + 1));
    carve(layout.chunks, tiles * layout.tile_chunks);
    return layout;
}
