// The first pass of weight_partition.cuh. A block sorts the pairs, a tile at a time, into buckets of neighbouring
// keys, and stores each tile as it lies in shared memory. A bucket's pairs in one tile are a segment.
#pragma once

#include "weight_table.cuh"
#include "zeroing.cuh"

namespace countbench
{

// The quads of a tile whose keys a thread holds in registers.
template <class Weight>
constexpr uint32_t SPLIT_QUADS = sizeof(Weight) == sizeof(u64) ? 5 : 7;

struct weight_partition_layout {
    count_plan shape, sum_shape; // of the first pass, with the size of the scratch; of the second
    uint32_t buckets, per_key;   // a key's bucket is key * per_key / 2^32
    uint32_t tiles, tile_pairs;  // tile t lies in stretch t mod shape.blocks
    limb_shape table;            // for a bucket

    // The scratch. The first four start at zero.
    u64 *bucket_pairs; // [buckets]
    uint32_t *parts_taken;
    uint32_t *first_verdict; // for the blocks of an earlier kernel, on whether to leave their stretches
    bool *summed;            // [shape.blocks]: whether an earlier kernel has dealt with the block's stretch
    uint16_t *starts;        // [tiles][buckets + 1]: of the segments
    uint16_t *keys;          // [tiles][tile_pairs]: their low bits
    void *weights;           // the same
    size_t zeroed_bytes;
};

// A barrier stands between the steps. Misses go to a bucket after the last, which is cheaper than a branch.
template <class Weight>
class pair_sort
{
  public:
    __device__ pair_sort(const weight_partition_layout &layout, uint32_t counters)
        : layout(layout), counters(counters), weights(shared_at<Weight>(0)),
          keys(reinterpret_cast<uint16_t *>(weights + layout.tile_pairs)),
          sizes(reinterpret_cast<uint32_t *>(keys + layout.tile_pairs)), cursors(sizes + layout.buckets + 1),
          so_far(cursors + layout.buckets + 1)
    {
        zero_shared(sizes, 3 * (layout.buckets + 1));
    }

    static size_t bytes(uint32_t tile_pairs, uint32_t buckets)
    {
        return tile_pairs * (sizeof(Weight) + sizeof(uint16_t)) + 3 * (buckets + 1) * sizeof(uint32_t);
    }

    // Step 1.
    __device__ void measure(uint32_t key) const { atomicAdd(&sizes[bucket_of(key, 0)], 1); }

    // Step 2: turns the sizes into cursors.
    __device__ void lay_out(size_t tile) const
    {
        uint16_t *starts = layout.starts + tile * (layout.buckets + 1);
        key_range own = part_of({0, layout.buckets + 1}, threadIdx.x, blockDim.x);
        uint32_t mine = 0;
#pragma unroll 1
        for (uint32_t b = own.first; own.holds(b); b++)
            mine += sizes[b];
        uint32_t start = block_sum_before(mine);
#pragma unroll 1
        for (uint32_t b = own.first; own.holds(b); b++) {
            uint32_t size = sizes[b];
            starts[b] = cursors[b] = start;
            start += size, so_far[b] += size, sizes[b] = 0;
        }
    }

    // Step 3.
    __device__ void scatter(const uint32_t (&four)[4], const Weight (&their)[4]) const
    {
        // If the compiler knew that this is 0, it would keep every key's bucket from step 1, and spill.
        uint32_t zero = layout.buckets >> 31, places[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            places[i] = atomicAdd(&cursors[bucket_of(four[i], zero)], 1);
#pragma unroll
        for (int i = 0; i < 4; i++)
            keys[places[i]] = four[i], weights[places[i]] = their[i];
    }

    // Step 4.
    __device__ void store(size_t tile) const
    {
        uint32_t hits = cursors[layout.buckets - 1];
        copy(static_cast<Weight *>(layout.weights) + tile * layout.tile_pairs, weights, hits);
        copy(layout.keys + tile * layout.tile_pairs, keys, hits);
    }

    // Tells the second pass what there is.
    __device__ void finish() const
    {
        for (uint32_t b = threadIdx.x; b < layout.buckets; b += blockDim.x)
            if (so_far[b])
                atomicAdd(&layout.bucket_pairs[b], u64(so_far[b]));
    }

  private:
    const weight_partition_layout &layout;
    uint32_t counters;
    Weight *weights;
    uint16_t *keys;
    uint32_t *sizes, *cursors, *so_far;

    __device__ uint32_t bucket_of(uint32_t key, uint32_t zero) const
    {
        return key < counters + zero ? __umulhi(key, layout.per_key + zero) : layout.buckets;
    }

    template <class Element>
    static __device__ void copy(Element *to, const Element *from, uint32_t count)
    {
#pragma unroll 2
        for (uint32_t i = threadIdx.x; i * (sizeof(uint4) / sizeof(Element)) < count; i += blockDim.x)
            reinterpret_cast<uint4 *>(to)[i] = reinterpret_cast<const uint4 *>(from)[i];
    }
};

// A thread's quads of one tile. It holds their keys from the first step to the third, and loads the weights only then.
template <class Source>
class tile_pairs
{
  public:
    using Weight = typename Source::weight;
    static constexpr uint32_t QUADS = SPLIT_QUADS<Weight>, WEIGHTS_AHEAD = 2;

    __device__ explicit tile_pairs(const Source &source) : source(source) {}

    // Two loads are in flight before the first is decoded.
    __device__ void load_keys(uint32_t tile)
    {
        uint64_t stretch = stretch_quads(source.quads, gridDim.x), start = tile % gridDim.x * stretch;
        first = start + tile / gridDim.x * QUADS * blockDim.x + threadIdx.x;
        left = min(start + stretch, source.quads) - first;
        loaded_quad loaded[QUADS];
#pragma unroll
        for (uint32_t i = 0; i <= QUADS; i++) {
            if (i < QUADS && has(i))
                loaded[i] = source.load_keys(first + i * blockDim.x);
            if (i)
                memcpy(keys[i - 1], source.template decode<false>(loaded[i - 1]).keys, sizeof *keys);
        }
    }

    __device__ void measure(const pair_sort<Weight> &sort)
    {
#pragma unroll
        for (uint32_t i = 0; i < WEIGHTS_AHEAD; i++)
            load_weights(i);
#pragma unroll
        for (const auto &four : keys)
#pragma unroll
            for (uint32_t key : four)
                sort.measure(key);
    }

    __device__ void scatter(const pair_sort<Weight> &sort)
    {
#pragma unroll
        for (uint32_t i = 0; i < QUADS; i++) {
            Weight weights[4];
#pragma unroll
            for (uint32_t j = 0; j < 4; j++)
                weights[j] = Source::weight_of(ahead[i % WEIGHTS_AHEAD], j);
            sort.scatter(keys[i], weights);
            if (i + WEIGHTS_AHEAD < QUADS)
                load_weights(i + WEIGHTS_AHEAD);
        }
    }

  private:
    const Source &source;
    uint64_t first;
    int left; // quads from `first` to the end of the stretch
    uint32_t keys[QUADS][4];
    quad_bits ahead[WEIGHTS_AHEAD];

    __device__ bool has(uint32_t i) const
    {
        return int(i * blockDim.x) < left;
    }

    __device__ void load_weights(uint32_t i)
    {
        ahead[i % WEIGHTS_AHEAD] = has(i) ? source.load_weights(first + i * blockDim.x) : quad_bits{};
    }
};

// This block's first tile from a round on, or layout.tiles. A round has a tile of each stretch, and a block takes
// another stretch in each, so that the work is shared evenly whichever have been summed already.
__device__ __forceinline__ uint32_t next_tile(const weight_partition_layout &layout, uint32_t round)
{
    for (; round * gridDim.x < layout.tiles; round++)
        if (uint32_t stretch = (blockIdx.x + __umulhi(round * GOLDEN, gridDim.x)) % gridDim.x; !layout.summed[stretch])
            return round * gridDim.x + stretch;
    return layout.tiles;
}

template <class Source>
__global__ void __launch_bounds__(TABLE_BLOCK, 1)
    split_pairs(const __grid_constant__ Source source, uint32_t counters, total_of<Source> *totals,
                const __grid_constant__ weight_partition_layout layout)
{
    assume_one_dimension();
    let_next_kernel_start();
    await_earlier_kernel();
    if (__syncthreads_and(gridDim.x <= blockDim.x && layout.summed[threadIdx.x % gridDim.x]))
        return;
    if (blockIdx.x == 0 && !layout.summed[0])
        if (auto loose = source.template decode<false>(source.load_loose(threadIdx.x)); loose.keys[0] < counters)
            atomicAdd(&totals[loose.keys[0]], total_of<Source>(loose.weights[0]));
    tile_pairs<Source> pairs(source);
    pair_sort<typename Source::weight> sort(layout, counters);
    // A tile's keys are on their way while the one before it is stored.
    for (uint32_t tile = next_tile(layout, 0), sorted = layout.tiles;;
         sorted = tile, tile = next_tile(layout, tile / gridDim.x + 1)) {
        if (tile < layout.tiles)
            pairs.load_keys(tile);
        __syncthreads();
        if (sorted < layout.tiles)
            sort.store(sorted);
        if (tile == layout.tiles)
            break;
        pairs.measure(sort);
        __syncthreads();
        sort.lay_out(tile);
        __syncthreads();
        pairs.scatter(sort);
    }
    sort.finish();
}

} // namespace countbench
