// What the two passes of partition.cuh share: the sizes, and the places in shared memory and in the scratch.
#pragma once

#include "key_cache.cuh"
#include "warp_window.cuh"

constexpr uint32_t BUCKETS_MIN = 32, BUCKETS_MAX = 2048, LOW_BITS_MIN = 5, LOW_BITS_MAX = 15;

// A segment is padded to whole 16-byte chunks, so that the second pass needs no bounds.
constexpr uint32_t CHUNK_KEYS = 8, PADDING = 0x80008000;

// In shared memory the sorted tile skips a chunk this often, or cursors an equal way apart would all be in one bank.
constexpr uint32_t SKEW_BYTES = 37 * sizeof(uint4);

constexpr uint32_t STATIC_BYTES_SPLIT = 1024, STATIC_BYTES_COUNT = 6 * 1024; // of shared memory, at most

// Of one block.
struct sort_progress {
    uint32_t open_chunks, closed_chunks, closed_tiles; // of the tile being laid out; of the one before it; so far
};

struct partition_layout {
    uint32_t tiles, tile_chunks, low_bits, low_mask, buckets;

    // The first pass's shared memory: the key cache, these tables in this order, and the sorted tile.
    uint32_t slot_bits, warp_window, stash_keys;
    uint32_t copy_bits, bucket_bytes; // log2 of a bucket's cursors; their size
    uint32_t probe_at, windows_at, stash_at, sizes_at, cursors_at, chunks_so_far_at, progress_at, added_to_at,
        table_bytes;
    uint32_t flush_ration; // sectors of the totals that the cache may be flushed to, for each round
    uint32_t cache_worth;  // of a key from each thread, so many must repeat for the cache to pay
    bool tight;            // L1 is left little room

    // The second pass.
    uint32_t windows, window_size; // of a bucket, where shared memory cannot hold a whole one
    uint32_t parts_min;            // of a bucket that is not empty
    bool starts_at_zero;           // the totals do

    // The scratch. The first four start at zero.
    u64 *bucket_chunks; // [buckets]
    bool *added_to;     // [buckets]: whether the first pass added to its totals
    uint32_t *parts_taken;
    uint32_t *stored;   // [split.blocks + 1]: how many of its tiles each block has filled, and the most of any
    uint32_t *segments; // [tiles][buckets]: length << 16 | start in the tile, in chunks
    uint4 *chunks;      // [tiles][tile_chunks]
    size_t zeroed_bytes, scratch_bytes;
    count_plan split, count;
};

// Whether the first pass fits the card with so many threads. Thrift 0 must leave L1 room; 1 halves the cache; 2 cuts
// down on everything.
inline bool partition_fit_split(const count_job *job, partition_layout &layout, uint32_t thread_bits, uint32_t thrift)
{
    bool least = thrift == 2;
    uint32_t threads = 1u << thread_bits, tile_keys = threads * LANE_KEYS;
    layout.tile_chunks = round_up((tile_keys + layout.buckets * (CHUNK_KEYS - 1)) / CHUNK_KEYS, 8);
    layout.stash_keys = least || job->events / job->device.sm_count < 8 * tile_keys ? 0 : 256;
    layout.flush_ration = threads / (totals_bytes(job) <= job->device.l2_bytes / 2 ? 2 : 16); // L2 misses are dear
    layout.cache_worth = threads / (layout.buckets <= 256 ? 4 : 2); // many buckets leave shared memory no idle time
    layout.slot_bits = thread_bits + 2 - thrift;
    bool wide_rows = job->events / job->counters < 4; // if the keys are sorted
    layout.warp_window = wide_rows && !least ? 512 : 256;
    uint32_t threads_a_bucket = threads / layout.buckets; // to lay its cursors out
    layout.copy_bits = threads_a_bucket >= 16                ? 5
                       : threads_a_bucket >= 8               ? 4
                       : threads_a_bucket >= (least ? 4 : 2) ? 3
                                                             : 2;
    layout.bucket_bytes = sizeof(uint32_t) << layout.copy_bits;
    uint32_t cursor_bytes = layout.buckets * layout.bucket_bytes + WARP * sizeof(uint32_t);
    layout.probe_at = key_cache::bytes(layout.slot_bits);
    layout.windows_at = layout.probe_at + (sizeof(uint32_t) / 2 << layout.slot_bits);
    layout.stash_at = layout.windows_at + warp_window::bytes(layout.warp_window, threads);
    layout.sizes_at = layout.stash_at + threads / WARP * (layout.stash_keys + 1) * sizeof(uint32_t);
    layout.cursors_at = layout.sizes_at + cursor_bytes;
    layout.chunks_so_far_at = layout.cursors_at + cursor_bytes;
    layout.progress_at = layout.chunks_so_far_at + layout.buckets * sizeof(uint32_t);
    layout.added_to_at = layout.progress_at + sizeof(sort_progress);
    layout.table_bytes = layout.added_to_at + layout.buckets * sizeof(uint32_t);
    // The sorted tile starts after a gap.
    size_t shared_bytes =
        layout.table_bytes + (layout.tile_chunks * sizeof(uint4) / SKEW_BYTES + 2) * (SKEW_BYTES + sizeof(uint4));

    const device_limits &device = job->device;
    uint32_t an_sm = std::clamp<size_t>(device.shared_bytes_per_sm / (shared_bytes + 2048), 1, BLOCK_MAX / threads);
    layout.tiles = std::max<uint64_t>(divide_up(job->events, tile_keys), 1);
    // A block counts in 32 bits.
    uint32_t blocks = std::max<uint64_t>(std::min(layout.tiles, an_sm * device.sm_count), 1 + (job->events >> 31));
    layout.split = {blocks, threads, shared_bytes};
    layout.tight = an_sm * (shared_bytes + 2048) > device.shared_bytes_per_sm - 32 * 1024;
    return shared_bytes + STATIC_BYTES_SPLIT <= device.shared_bytes_per_block && (thrift || !layout.tight);
}

// The largest tile that fits, or a smaller one if that spreads few keys over more SMs and leaves the segments long. A
// small card may need several rounds of both passes, each for the next `buckets` buckets.
inline void partition_size_split(const count_job *job, partition_layout &layout)
{
    uint32_t all_buckets = divide_up(job->counters, 1u << layout.low_bits), most_bits = 10;
    while (most_bits > 8 && job->events / job->device.sm_count < LANE_KEYS << most_bits &&
           8 * all_buckets <= 1u << most_bits)
        most_bits--;
    for (uint32_t rounds = 1; layout.buckets != 1; rounds++) {
        layout.buckets = divide_up(all_buckets, rounds);
        for (uint32_t thread_bits = most_bits; thread_bits >= 8; thread_bits--)
            for (uint32_t thrift = 0; thrift <= 2; thrift++)
                if (partition_fit_split(job, layout, thread_bits, thrift))
                    return;
    }
}

inline partition_layout partition_lay_out(const count_job *job, void *scratch)
{
    partition_layout layout = {};
    uint32_t words = (job->device.shared_bytes_per_block - STATIC_BYTES_COUNT) / sizeof(uint32_t) / WARP * WARP - WARP;
    // A bucket that takes several windows is better than hundreds of tiny segments.
    for (layout.low_bits = LOW_BITS_MIN; layout.low_bits < LOW_BITS_MAX; layout.low_bits++)
        if ((job->counters - 1) >> layout.low_bits < (2u << layout.low_bits <= words ? BUCKETS_MIN : 256))
            break;
    layout.low_mask = (1u << layout.low_bits) - 1;
    partition_size_split(job, layout);

    layout.windows = divide_up(1u << layout.low_bits, words);
    layout.window_size = round_up(divide_up(1u << layout.low_bits, layout.windows), WARP);
    layout.starts_at_zero = !job->accumulate;
    layout.parts_min = 1 + (job->events >> 31);
    layout.count = {job->device.sm_count, BLOCK_MAX, (layout.window_size + 1) * sizeof(uint32_t)};

    scratch_carver carver = {scratch};
    carver.take(layout.bucket_chunks, layout.buckets);
    carver.take(layout.added_to, layout.buckets);
    carver.take(layout.parts_taken, 1);
    carver.take(layout.stored, layout.split.blocks + 1);
    layout.zeroed_bytes = carver.bytes;
    carver.take(layout.segments, size_t(layout.tiles) * layout.buckets);
    carver.take(layout.chunks, size_t(layout.tiles) * layout.tile_chunks);
    layout.scratch_bytes = carver.bytes;
    return layout;
}

inline const char *partition_obstacle(const count_job *job, const partition_layout &layout)
{
    if (layout.split.shared_bytes + STATIC_BYTES_SPLIT > job->device.shared_bytes_per_block)
        return "this card's shared memory is too small for a tile";
    if (job->events >> 35 || uint64_t(layout.tiles) * layout.tile_chunks > UINT32_MAX)
        return "the sorted keys would take more than 64 GiB";
    return unless_shape_given(job);
}
