// Counts for some keys, in shared memory, in front of something slower. Each slot has a tag, the key that it counts.
//
// Exact because a barrier stands between counting, flushing and claiming, so a tag changes only while its count is 0.
#pragma once

#include "block.cuh"

class key_cache
{
  public:
    static constexpr uint32_t SLOT_BYTES = 2 * sizeof(uint32_t), GOLDEN = 0x9E3779B1u;

    // The start of dynamic shared memory, which the caller zeroes.
    __host__ __device__ static constexpr uint32_t bytes(uint32_t slot_bits) { return (SLOT_BYTES << slot_bits) + 16; }

    // Eight neighbouring keys get neighbouring slots, so that a flush adds whole sectors. With the golden ratio as the
    // hash, a range of keys as long as 0.4 of the slots has no collisions.
    __device__ key_cache(uint32_t slot_bits, uint32_t hash = GOLDEN) : slot_bits(slot_bits), hash(hash) {}

    __device__ bool holds(uint32_t key) const { return tags()[slot_of(key)] == key; }

    // Counts the key if it is held, and says whether. A spare word is cheaper than a branch.
    __device__ bool count(uint32_t key) const
    {
        uint32_t slot = slot_of(key);
        bool held = tags()[slot] == key;
        atomicAdd(&counts()[held ? slot : slots()], 1);
        return held;
    }

    // One key of each lane's quad takes its slot, so the frequent keys mostly end up with them. For whole warps.
    __device__ void claim(uint4 quad, uint32_t turn) const
    {
        uint32_t pick = (threadIdx.x + turn) * GOLDEN >> 30;
        uint32_t key = pick == 0 ? quad.x : pick == 1 ? quad.y : pick == 2 ? quad.z : quad.w;
        if (!repeats_neighbour(key))
            atomicExch(&tags()[slot_of(key)], key);
    }

    // Moves the counts to the totals. Returns about how many sectors this thread added to.
    __device__ uint32_t flush(const ranged_totals &totals) const
    {
        uint32_t sectors = 0;
#pragma unroll 4
        for (uint32_t slot = threadIdx.x; slot < slots(); slot += blockDim.x) {
            uint32_t count = counts()[slot], key = count ? tags()[slot] : KEY_MISS;
            sectors += !repeats_neighbour(key / 8) && count;
            counts()[slot] = 0;
            totals.add(key, count);
        }
        return sectors;
    }

    // Lanes that hold one value would take turns at an atomic.
    static __device__ bool repeats_neighbour(uint32_t value)
    {
        return __shfl_up_sync(ALL_LANES, value, 1) == value && threadIdx.x % WARP;
    }

  private:
    uint32_t slot_bits, hash;

    __device__ uint32_t slots() const
    {
        return 1u << slot_bits;
    }
    __device__ uint32_t *tags() const
    {
        return shared_words();
    }
    __device__ uint32_t *counts() const
    {
        return shared_words() + slots();
    }
    __device__ uint32_t slot_of(uint32_t key) const
    {
        uint32_t unit = 1u << (32 - slot_bits);
        return ((key >> 3) * (hash - 8 * unit) + key * unit) >> (32 - slot_bits);
    }
};
