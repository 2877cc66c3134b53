// What a tile is added up in, in shared memory: 32-bit counts, or sums of weights in fixed point.
#pragma once

#include "../countbench/dense_table.cuh"
#include "row_readers.cuh"
#include "weight_table.cuh"

namespace countbench
{

// Lanes that met in an atomic would take turns. If more than so many repeat the key of the lane below, the first of
// them gets the amounts of all the warp's events with its key, and those become `miss`. For whole warps.
template <class Amount, int N>
__device__ __forceinline__ void gather_hot_key(uint32_t (&keys)[N], Amount (&amounts)[N], uint32_t miss, uint32_t lanes)
{
    uint32_t repeating = __ballot_sync(ALL_LANES, repeats_neighbour(keys[0]) && keys[0] != miss);
    if (uint32_t(__popc(repeating)) <= lanes)
        return;
    uint32_t first = __ffs(repeating) - 1, hot = __shfl_sync(ALL_LANES, keys[0], first);
    Amount sum = 0;
    FOR_BATCH(k)
    {
        sum += keys[k] == hot ? amounts[k] : 0;
        keys[k] = keys[k] == hot ? miss : keys[k];
    }
    sum = warp_sum(sum);
    if (lane_rank() == first)
        keys[0] = hot, amounts[0] = sum;
}

// The whole block constructs it, before a barrier. `add` passes over the slot after the last, and calls spill(k,
// amount) for what the table cannot hold of event k. After another barrier, for_each calls visit(slot, sum) where that
// is not 0.
template <class Weight>
class row_table
{
  public:
    __device__ row_table(uint32_t *storage, limb_shape shape, const row_weights &weights, const row_tile &tile)
        : weights(weights), table(storage, shape, fit_limbs(shape.limbs, sampled_weight(weights, tile)).lowest)
    {
        table.clear();
    }

    // For whole warps.
    template <int N, class Spill>
    __device__ __forceinline__ void add(uint32_t (&slots)[N], const u64 (&bits)[N], Spill spill) const
    {
        Weight amounts[N];
        FOR_BATCH(k) amounts[k] = weights.amount<Weight>(bits[k]);
        gather_hot_key(slots, amounts, table.shape.slots, 4 * table.shape.copies);
        table.add(slots, amounts, spill);
        __syncwarp();
    }

    template <class Visit>
    __device__ void for_each(Visit visit) const
    {
        table.for_each([&](uint32_t slot, Weight sum) {
            if (sum != 0)
                visit(slot, sum);
        });
    }

  private:
    const row_weights &weights;
    limb_table<Weight> table;

    // From all over the tile. Eight threads read the same one, which saves sectors.
    static __device__ Weight sampled_weight(const row_weights &weights, const row_tile &tile)
    {
        uint32_t nth = threadIdx.x / 8;
        u64 bits[1];
        weights.load<Weight>(bits, tile, {nth % tile.rows, generator_scale(nth * GOLDEN, tile.events), 0, tile.events});
        return weights.amount<Weight>(bits[0]);
    }
};

template <>
class row_table<unweighted>
{
  public:
    __device__ row_table(uint32_t *storage, limb_shape shape, const row_weights &, const row_tile &)

    {
        uint32_t base = shared_address(storage);
        asm("" : "+r"(base)); // or the compiler works it out again after each branch
        table = {shared_pointer(base), shape.slots};
#pragma unroll 2
        for (uint32_t i = threadIdx.x; i < uint32_t(round_up(shape.slots, WARP)) / 4; i += blockDim.x)
            reinterpret_cast<uint4 *>(storage)[i] = {};
    }

    template <int N, class Bits, class Spill>
    __device__ __forceinline__ void add(uint32_t (&slots)[N], const Bits &, Spill) const
    {
        FOR_BATCH(k) atomicAdd(&table[slots[k]], 1);
    }

    template <class Visit>
    __device__ void for_each(Visit visit) const
    {
        table.for_each([&](uint32_t slot, u64 count) { visit(slot, count); });
    }

    // Every count, 0 or not. A warp writes whole lines, wherever the first total lies in one.
    template <class Counter>
    __device__ void store(Counter *totals) const
    {
        uint32_t skew = reinterpret_cast<uintptr_t>(totals) / sizeof(Counter) % WARP;
#pragma unroll 4
        for (uint32_t slot = threadIdx.x - skew + (threadIdx.x < skew ? blockDim.x : 0); slot < table.size;
             slot += blockDim.x)
            totals[slot] = table[slot];
    }

  private:
    dense_table<> table;
};

inline size_t row_table_bytes(const count_job *job, limb_shape shape)
{
    return job->weight_type ? shape.bytes() : dense_table<>::bytes(shape.slots);
}

} // namespace countbench
