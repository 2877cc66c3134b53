// The sizes of routes/partition/: its buckets, its tile and the tables beside it.
#pragma once

#include "../routes/partition/partition.cuh"
#include "costs.cuh"

namespace countbench
{

// Whether the first pass fits the card with so many threads. Thrift 0 must leave L1 room; 1 halves the cache; 2 cuts
// down on everything.
inline bool partition_fit_split(const count_job *job, partition_layout &layout, uint32_t thread_bits, uint32_t thrift)
{
    bool least = thrift == 2;
    uint32_t threads = 1u << thread_bits, tile_keys = threads * LANE_KEYS;
    layout.tile_chunks = round_up((tile_keys + layout.buckets * (CHUNK_KEYS - 1)) / CHUNK_KEYS, 8);
    layout.stash_keys = least || (keys_an_sm(job) < 8 * tile_keys && !job->route) ? 0 : 256;
    layout.flush_ration = threads / (totals_bytes(job) <= job->device.l2_bytes / 2 ? 2 : 16); // L2 misses are dear
    layout.cache_worth = threads / (layout.buckets <= 256 ? 4 : 2); // many buckets leave shared memory no idle time
    layout.slot_bits = thread_bits + 2 - thrift;
    bool wide_strips = job->events / job->counters / 2 == 1; // if the keys are sorted, a strip has 256 to 512 counters
    layout.warp_table_size = wide_strips && !least ? 512 : 256;
    uint32_t threads_a_bucket = threads / layout.buckets; // to lay its cursors out
    layout.copy_bits = threads_a_bucket >= 16                ? 5
                       : threads_a_bucket >= 8               ? 4
                       : threads_a_bucket >= (least ? 4 : 2) ? 3
                                                             : 2;
    layout.bucket_bytes = sizeof(uint32_t) << layout.copy_bits;
    uint32_t cursor_bytes = layout.buckets * layout.bucket_bytes + WARP * sizeof(uint32_t);
    layout.probe_at = tagged_counts<1>::bytes(1u << layout.slot_bits);
    layout.warp_tables_at = layout.probe_at + (sizeof(uint32_t) / 2 << layout.slot_bits);
    layout.stash_at = layout.warp_tables_at + warp_table::bytes(layout.warp_table_size, threads);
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
    uint32_t blocks = std::max(std::min(layout.tiles, an_sm * device.sm_count), blocks_that_cannot_wrap(job));
    layout.shape = {blocks, threads, shared_bytes};
    layout.tight = an_sm * (shared_bytes + 2048) > device.shared_bytes_per_sm - 32 * 1024;
    return shared_bytes + STATIC_BYTES_SPLIT <= device.shared_bytes_per_block && (thrift || !layout.tight);
}

// The largest tile that fits. An SM that would have under eight gets smaller ones, whose steps overlap, if that leaves
// the segments long. A small card may need several rounds of both passes, each for the next `buckets` buckets.
inline void partition_size_split(const count_job *job, partition_layout &layout)
{
    uint32_t all_buckets = divide_up(job->counters, 1u << layout.low_bits), most_bits = 10;
    while (most_bits > 8 && keys_an_sm(job) < 8 * LANE_KEYS << most_bits && 8 * all_buckets <= 1u << most_bits)
        most_bits--;
    for (uint32_t rounds = divide_up(all_buckets, BUCKETS_MAX); layout.buckets != 1; rounds++) {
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
    layout.parts_min = blocks_that_cannot_wrap(job);
    layout.count_shape = {job->device.sm_count, BLOCK_MAX, (layout.window_size + 1) * sizeof(uint32_t)};

    scratch_carver carver = {scratch};
    carver.take(layout.bucket_chunks, layout.buckets);
    carver.take(layout.added_to, layout.buckets);
    carver.take(layout.parts_taken, 1);
    carver.take(layout.stored, layout.shape.blocks + 1);
    layout.zeroed_bytes = carver.bytes;
    carver.take(layout.segments, size_t(layout.tiles) * layout.buckets);
    carver.take(layout.chunks, size_t(layout.tiles) * layout.tile_chunks);
    layout.shape.scratch_bytes = carver.bytes;
    return layout;
}

// Each round reads the keys again, and the second pass goes through all the totals.
inline float partition_ns(const count_job *job, const partition_layout &layout, float reading_ns)
{
    uint32_t rounds = divide_up(job->counters, layout.buckets << layout.low_bits);
    return 12000 + rounds * (0.4f * keys_an_sm(job) + reading_ns) + 0.0003f * totals_bytes(job);
}

inline const char *partition_obstacle(const count_job *job, const partition_layout &layout)
{
    if (layout.shape.shared_bytes + STATIC_BYTES_SPLIT > job->device.shared_bytes_per_block)
        return "this card's shared memory is too small for a tile";
    if (job->events >> 35 || uint64_t(layout.tiles) * layout.tile_chunks > UINT32_MAX)
        return "the sorted keys would take more than 64 GiB";
    return unless_shape_given(job);
}

} // namespace countbench
