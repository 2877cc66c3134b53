// What the two passes of partition.cuh share: the sizes, and the places in shared memory and in the scratch.
#pragma once

#include "../../countbench/tag_table.cuh"
#include "../route.cuh"
#include "../warp_table.cuh"

namespace countbench
{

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
    uint32_t slot_bits, warp_table_size, stash_keys;
    uint32_t copy_bits, bucket_bytes; // log2 of a bucket's cursors; their size
    uint32_t probe_at, warp_tables_at, stash_at, sizes_at, cursors_at, chunks_so_far_at, progress_at, added_to_at,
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
    uint32_t *stored;   // [shape.blocks + 1]: how many of its tiles each block has filled, and the most of any
    uint32_t *segments; // [tiles][buckets]: length << 16 | start in the tile, in chunks
    uint4 *chunks;      // [tiles][tile_chunks]
    size_t zeroed_bytes;
    count_plan shape, count_shape; // of the first pass, with the size of the scratch; of the second
};

} // namespace countbench
