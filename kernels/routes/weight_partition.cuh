// Two passes. The first (weight_split.cuh) sorts each tile of pairs into buckets, and stores the weights with the low
// 16 bits of their keys. The second sums one bucket at a time in shared memory. A pair of 8 bytes moves 8 + 6 + 6.
//
// Skew cannot overflow anything, since a tile's buckets are sized by counting first. No block waits for another.
#pragma once

#include "weight_split.cuh"
#include "weight_window.cuh"

namespace countbench
{

// Part `part` of `parts` takes one tile in every `parts` for its bucket.
struct bucket_part {
    uint32_t bucket, part, parts;
};

// A list from which the blocks take their work in turn. A bucket has parts in proportion to its pairs. Neighbouring
// buckets are then summed at about the same time, so the sectors that their segments share come from DRAM once.
class bucket_parts
{
  public:
    __device__ explicit bucket_parts(const weight_partition_layout &layout) : layout(layout)
    {
        u64 pairs = 0;
        for (uint32_t b = own().first; own().holds(b); b++)
            pairs += __ldcg(&layout.bucket_pairs[b]);
        per_pair = float(max(layout.buckets, gridDim.x)) / (block_sum(pairs) + 1);
        for (uint32_t b = own().first; own().holds(b); b++)
            mine += parts_of(b);
        first = block_sum_before(mine, &all);
    }

    __device__ bool empty() const { return !all; }

    // For the whole block. It has no parts if none is left. There must be a barrier between two calls.
    __device__ bucket_part take() const
    {
        __shared__ uint32_t turn;
        __shared__ bucket_part found;
        if (threadIdx.x == 0)
            turn = atomicAdd(layout.parts_taken, 1), found = {};
        __syncthreads();
        if (uint32_t b = own().first, part = turn - first; part < mine) {
            while (part >= parts_of(b))
                part -= parts_of(b++);
            found = {b, part, parts_of(b)};
        }
        __syncthreads();
        return found;
    }

  private:
    const weight_partition_layout &layout;
    float per_pair;
    uint32_t first, mine = 0, all; // where the parts of this thread's buckets start; how many they are; the whole list

    __device__ key_range own() const { return part_of({0, layout.buckets}, threadIdx.x, blockDim.x); }

    __device__ uint32_t parts_of(uint32_t bucket) const
    {
        u64 pairs = __ldcg(&layout.bucket_pairs[bucket]);
        return pairs ? max(__float2uint_rn(pairs * per_pair), 1) : 0;
    }
};

// Hands out a part's pairs. A warp takes a segment for each lane, and reads their quads as if they were one array.
template <class Weight>
class segment_reader
{
  public:
    using weight = Weight;

    __device__ segment_reader(const weight_partition_layout &layout, bucket_part part, uint32_t first_key)
        : layout(layout), bucket(part.bucket), first_key(first_key), step(part.parts * (blockDim.x / WARP)),
          tile(part.part * (blockDim.x / WARP) + threadIdx.x / WARP + lane_rank() * step)
    {
    }

    template <class Visit>
    __device__ __forceinline__ void for_each_quad(Visit visit)
    {
        for (uint32_t next = load_bounds(tile); __any_sync(ALL_LANES, tile < layout.tiles); tile += WARP * step) {
            uint32_t bounds = next, start = bounds & 0xFFFF, end = bounds >> 16;
            next = load_bounds(tile + WARP * step);
            uint32_t through = warp_running_sum(end > start ? (end + 3) / 4 - start / 4 : 0);
            for (uint32_t first = 0, all = __shfl_sync(ALL_LANES, through, WARP - 1); first < all;
                 first += IN_FLIGHT * WARP) {
                loaded loads[IN_FLIGHT];
#pragma unroll
                for (uint32_t i = 0; i < IN_FLIGHT; i++)
                    loads[i] = load(first + i * WARP + lane_rank(), all, through, bounds);
#pragma unroll
                for (uint32_t i = 0; i < IN_FLIGHT; i++)
                    visit(decode(loads[i]));
            }
        }
    }

  private:
    static constexpr uint32_t IN_FLIGHT = sizeof(Weight) == sizeof(u64) ? 2 : 3;
    const weight_partition_layout &layout;
    uint32_t bucket, first_key, step, tile;

    struct loaded {
        uint2 keys;
        uint4 weights[sizeof(Weight) / sizeof(uint32_t)];
        uint32_t own = 0; // a bit for each pair that is the segment's, and not its neighbour's
    };

    // The end of this bucket's segment in the high half, and its start in the low.
    __device__ uint32_t load_bounds(uint32_t of) const
    {
        if (of >= layout.tiles || __ldcg(reinterpret_cast<const uint8_t *>(layout.summed + of % layout.shape.blocks)))
            return 0;
        const uint16_t *start = layout.starts + size_t(of) * (layout.buckets + 1) + bucket;
        return uint32_t(__ldcg(start + 1)) << 16 | __ldcg(start);
    }

    // Quad `nth` of the warp's `all`. Each lane has the bounds of its segment, and the quads up to that one's end.
    __device__ loaded load(uint32_t nth, uint32_t all, uint32_t through, uint32_t bounds) const
    {
        uint32_t lane = 0;
#pragma unroll
        for (uint32_t half = WARP / 2; half; half /= 2)
            lane += __shfl_sync(ALL_LANES, through, lane + half - 1) <= nth ? half : 0;
        bounds = __shfl_sync(ALL_LANES, bounds, lane);
        int start = bounds & 0xFFFF, end = bounds >> 16;
        int place = 4 * ((end + 3) / 4 - (__shfl_sync(ALL_LANES, through, lane) - nth));
        loaded got = {};
        if (nth < all) {
            size_t at = size_t(tile + (lane - lane_rank()) * step) * layout.tile_pairs + place;
            got.keys = __ldcg(reinterpret_cast<const uint2 *>(layout.keys + at));
#pragma unroll
            for (uint32_t i = 0; i < sizeof got.weights / sizeof(uint4); i++)
                got.weights[i] =
                    __ldcg(reinterpret_cast<const uint4 *>(static_cast<Weight *>(layout.weights) + at) + i);
            got.own = 15u << max(start - place, 0) & 15u >> max(place + 4 - end, 0);
        }
        return got;
    }

    __device__ pair_quad<Weight> decode(const loaded &got) const
    {
        pair_quad<Weight> quad;
        memcpy(quad.weights, got.weights, sizeof quad.weights);
        uint32_t low[] = {got.keys.x, got.keys.x >> 16, got.keys.y, got.keys.y >> 16};
#pragma unroll
        for (uint32_t i = 0; i < 4; i++)
            quad.keys[i] = got.own >> i & 1 ? first_key + uint16_t(low[i] - first_key) : NO_KEY;
        return quad;
    }
};

// `weights` are the job's, to fit the limbs to.
template <class Weight>
__global__ void __launch_bounds__(TABLE_BLOCK, 1)
    sum_buckets(const Weight *weights, uint64_t events, sum_of<Weight> *totals,
                const __grid_constant__ weight_partition_layout layout)
{
    assume_one_dimension();
    await_earlier_kernel();
    bucket_parts parts(layout);
    if (parts.empty())
        return;
    limb_fit fit = fit_limbs(layout.table.limbs, weights[sample_place(events, 0, 1, threadIdx.x)]);
    for (bucket_part part; (part = parts.take()).parts;) {
        uint32_t first_key = divide_up(u64(part.bucket) << 32, layout.per_key);
        segment_reader<Weight> reader(layout, part, first_key);
        sum_window(reader, {first_key, layout.table.slots}, layout.table, fit, totals);
    }
}

// Adds to the totals, after a kernel of ours that has zeroed the first layout.zeroed_bytes of the scratch.
template <class Source>
int add_partitioned(const count_job *job, const weight_partition_layout &layout, const Source &source)
{
    auto *totals = totals_for(job, source);
    RETURN_IF_ERROR(launch_overlapping(split_pairs<Source>, job, layout.shape, source, job->counters, totals, layout));
    return launch_overlapping(sum_buckets<typename Source::weight>, job, layout.sum_shape, source.weights, job->events,
                              totals, layout);
}

template <class Source>
int sum_by(const count_job *job, const weight_partition_layout &layout, const Source &source)
{
    RETURN_IF_ERROR(launch_zeroing(job, layout.zeroed_bytes));
    return add_partitioned(job, layout, source);
}

} // namespace countbench
