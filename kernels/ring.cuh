// Counts for keys that all lie in a narrow range, in shared memory, without knowing beforehand where that is. A key
// counts at its low bits, and the lowest and highest keys then say whether two different ones can have met.
//
// Exact because the counts are used only if the range is no longer than the ring.
#pragma once

#include "banks.cuh"

class key_ring
{
  public:
    // A spare row for misses follows the counts, and then the block's two ends.
    __host__ __device__ static constexpr uint32_t bytes(uint32_t size) { return (size + WARP + 4) * sizeof(uint32_t); }

    // It starts `at` bytes into dynamic shared memory, which the caller zeroes. `size` is a power of two.
    __device__ key_ring(uint32_t at, uint32_t size, const ranged_totals &totals)
        : counts(shared_at<uint32_t>(at)), size(size), totals(totals)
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
                atomicAdd(spread_word(shared_address(counts), key < totals.size ? key & (size - 1) : size), 1);
    }

    // Passes a barrier, and tells the whole block whether the counts are good.
    __device__ bool holds_all()
    {
        uint32_t *ends = counts + size + WARP;
        if (__all_sync(ALL_LANES, fits())) {
            uint32_t below = warp_max(COUNTERS_MAX - lowest), above = warp_max(highest);
            if (threadIdx.x % WARP == 0)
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
        for (uint32_t key = lowest / WARP * WARP + threadIdx.x; key <= highest; key += blockDim.x)
            if (uint32_t found = counts[spread_over_banks(key & (size - 1))]; found && key >= lowest)
                totals.add(key, found);
    }

  private:
    uint32_t *counts, size;
    const ranged_totals &totals;
    uint32_t lowest = COUNTERS_MAX, highest = 0;

    __device__ bool fits() const
    {
        return highest < lowest + size;
    }
};
