// Divides partition's second pass into parts. Skew cannot unbalance it, since a bucket gets parts in proportion to its
// keys. A part sees fewer than 2^32 keys.
#pragma once

#include "layout.cuh"

namespace countbench
{

// Part `part` of `parts` takes one tile in every `parts` for its bucket.
struct assignment {
    uint32_t bucket, part, parts, window;
};

// The parts of all buckets, in a list from which blocks take them in turn. Each thread knows its own buckets' place in
// it.
class part_list
{
  public:
    __device__ explicit part_list(const partition_layout &layout) : layout(layout)
    {
        u64 chunks[SHARE], my_chunks = 0;
        uint32_t my_buckets = 0; // that have keys
        for (uint32_t i = 0, b = threadIdx.x * SHARE; i < SHARE; i++, b++) {
            my_chunks += chunks[i] = b < layout.buckets ? layout.bucket_chunks[b] : 0;
            my_buckets += chunks[i] != 0;
        }
        uint32_t buckets = max(block_sum(my_buckets), 1);
        u64 all_chunks = block_sum(my_chunks);
        u64 part_chunks =
            all_chunks / parts_wanted(all_chunks * CHUNK_KEYS, (BUCKETS_MIN + buckets - 1) / buckets * buckets) + 1;
        uint32_t mine = 0;
        for (uint32_t i = 0; i < SHARE; i++)
            mine += parts[i] =
                chunks[i] ? max(layout.parts_min, uint32_t((chunks[i] + part_chunks / 2) / part_chunks)) : 0;
        first = block_sum_before(mine, &all);
    }

    __device__ bool has(uint32_t turn) const { return turn / layout.windows < all; }

    // There must be a barrier between two calls.
    __device__ assignment find(uint32_t turn) const
    {
        __shared__ assignment found;
        for (uint32_t i = 0, part = turn / layout.windows - first; i < SHARE; part -= parts[i++])
            if (part < parts[i])
                found = {threadIdx.x * SHARE + i, part, parts[i], turn % layout.windows};
        __syncthreads();
        return found;
    }

  private:
    static constexpr uint32_t SHARE = BUCKETS_MAX / BLOCK_MAX;
    const partition_layout &layout;
    uint32_t parts[SHARE], first, all;

    // A multiple of `step` such that the last wave is nearly full, and that zeroing and merging their counters is
    // cheap. Each lane prices one choice. A quarter of a wave is for buckets of unequal size.
    __device__ uint32_t parts_wanted(float keys, uint32_t step) const
    {
        uint32_t lane = lane_rank(), wanted = (lane + 1) * step;
        uint32_t waves = (wanted * layout.windows + gridDim.x - 1) / gridDim.x;
        uint32_t price = __float_as_uint((waves + 0.25f) * (keys / wanted + 4 * layout.window_size));
        uint32_t best = ~warp_max(~(price / WARP * WARP + lane));
        return (best % WARP + 1) * step;
    }
};

} // namespace countbench
