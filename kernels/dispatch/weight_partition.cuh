// The sizes of routes/weight_partition.cuh.
#pragma once

#include "../routes/weight_partition.cuh"
#include "weight_tables.cuh"

namespace countbench
{

// The fewest buckets that shared memory allows, since more make shorter segments. But they are whole waves of blocks,
// and at least two, so that unequal ones even out.
inline uint32_t weight_buckets(const count_job *job)
{
    uint32_t slots = slots_fitting(large_shared_budget(job), limbs_for(job).enough), sms = job->device.sm_count;
    uint64_t buckets = round_up(std::max<uint64_t>(divide_up(job->counters, slots - 1), 2 * sms), sms);
    return std::min<uint64_t>(buckets, divide_up(job->counters, WARP));
}

inline weight_partition_layout weight_partition_lay_out(const count_job *job, void *scratch)
{
    weight_partition_layout layout = {};
    layout.buckets = weight_buckets(job);
    layout.per_key = std::min<uint64_t>((uint64_t(layout.buckets) << 32) / job->counters, UINT32_MAX);
    uint32_t slots = divide_up(uint64_t(1) << 32, layout.per_key);
    layout.table = table_of_slots(job, slots, limbs_for(job).enough);
    layout.sum_shape = {job->device.sm_count, TABLE_BLOCK, layout.table.bytes()};

    // The largest tile that fits, for the longest segments.
    uint32_t blocks = table_grid(job, 0, job->device.sm_count).blocks;
    with_weight_type(job, [&]<class Weight>(Weight) {
        for (uint32_t block = TABLE_BLOCK; block >= 4 * WARP; block -= WARP) {
            layout.tile_pairs = 4 * SPLIT_QUADS<Weight> * block;
            layout.shape = {blocks, block, pair_sort<Weight>::bytes(layout.tile_pairs, layout.buckets)};
            if (layout.shape.shared_bytes <= shared_room(job))
                break;
        }
    });
    layout.tiles = blocks * divide_up(4 * stretch_quads(job->events / 4, blocks), layout.tile_pairs);

    scratch_carver carver = {scratch};
    size_t pairs = size_t(layout.tiles) * layout.tile_pairs;
    char *weights;
    carver.take(layout.bucket_pairs, layout.buckets);
    carver.take(layout.parts_taken, 1);
    carver.take(layout.first_verdict, 1);
    carver.take(layout.summed, blocks);
    layout.zeroed_bytes = carver.bytes;
    carver.take(layout.starts, size_t(layout.tiles) * (layout.buckets + 1));
    carver.take(layout.keys, pairs);
    carver.take(weights, pairs * weight_bytes(job->weight_type));
    layout.weights = weights;
    layout.shape.scratch_bytes = carver.bytes;
    return layout;
}

inline const char *weight_partition_obstacle(const count_job *job, const weight_partition_layout &layout)
{
    // With shorter segments the second pass would read mostly other buckets' pairs.
    constexpr uint32_t SEGMENT_MIN = 4;
    if (layout.shape.shared_bytes > shared_room(job) || layout.buckets * SEGMENT_MIN > layout.tile_pairs)
        return "there are too many counters to split the pairs among in one pass";
    return job->events / layout.shape.blocks >> 31 ? "a block's 32-bit count would wrap; count in pieces" : nullptr;
}

} // namespace countbench
