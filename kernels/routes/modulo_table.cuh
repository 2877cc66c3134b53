// Counts for keys that all lie in a narrow range, in shared memory, without knowing beforehand where that is. A key
// counts at its low bits, and the lowest and highest keys then say whether two different ones can have met.
//
// Exact because the counts are used only if the range is no longer than the table.
#pragma once

#include "../countbench/dense_table.cuh"
#include "route.cuh"

namespace countbench
{

class modulo_table
{
  public:
    // The block's lowest and highest keys follow the counts.
    __host__ __device__ static constexpr uint32_t bytes(uint32_t size) { return dense_table<>::bytes(size) + 16; }

    // The storage starts at zero, and `size` is a power of two.
    __device__ modulo_table(uint32_t *storage, uint32_t size, const total_range &totals)
        : table{storage, size}, totals(totals)
    {
    }

    // For whole warps. One that has seen too wide a range stops counting.
    __device__ void count(uint4 quad)
    {
        uint32_t keys[] = {quad.x, quad.y, quad.z, quad.w};
        for (uint32_t key : keys)
            if (key < totals.size)
                lowest = min(lowest, key), highest = max(highest, key);
        if (__all_sync(ALL_LANES, fits()))
            for (uint32_t key : keys)
                atomicAdd(&table[key < totals.size ? key & (table.size - 1) : table.size], 1);
    }

    // Passes a barrier, and tells the whole block whether the counts are good.
    __device__ bool holds_all()
    {
        uint32_t *ends = table.counts + table.size + WARP;
        if (__all_sync(ALL_LANES, fits())) {
            uint32_t below = warp_max(COUNTERS_MAX - lowest), above = warp_max(highest);
            if (lane_rank() == 0)
                atomicMax(&ends[0], below), atomicMax(&ends[1], above);
        }
        if (__syncthreads_or(!fits()))
            return false;
        lowest = COUNTERS_MAX - ends[0], highest = ends[1];
        return fits();
    }

    // After holds_all.
    __device__ void flush() const
    {
#pragma unroll 2
        for (uint32_t key = lowest / WARP * WARP + thread_rank(); key <= highest; key += block_size())
            if (uint32_t found = table[key & (table.size - 1)]; found && key >= lowest)
                totals.add(key, found);
    }

  private:
    dense_table<> table;
    const total_range &totals;
    uint32_t lowest = COUNTERS_MAX, highest = 0;

    __device__ bool fits() const
    {
        return highest < lowest + table.size;
    }
};

} // namespace countbench
