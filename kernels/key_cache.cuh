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

    __device__ explicit key_cache(uint32_t slot_bits) : slot_bits(slot_bits) {}

    __device__ bool holds(uint32_t key) const { return tags()[slot_of(key)] == key; }

    // Counts the keys that it holds, and turns them into misses. For any other it adds 1 to *other(key).
    template <class Other>
    __device__ void take_four(uint32_t *keys, Other other) const
    {
        uint32_t places[4], found[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            found[i] = tags()[places[i] = slot_of(keys[i])];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            uint32_t mine = shared_address(counts() + places[i]), others = shared_address(other(keys[i]));
            atomicAdd(shared_pointer<uint32_t>(found[i] == keys[i] ? mine : others), 1); // cheaper than a branch
            keys[i] = found[i] == keys[i] ? KEY_MISS : keys[i];
        }
    }

    __device__ uint32_t *spare() const
    {
        return counts() + slots();
    }

    // The last key to claim a slot has it, so the frequent keys mostly end up with them. For whole warps.
    __device__ void claim(uint32_t key) const
    {
        if (!repeats_neighbour(key) && key != KEY_MISS)
            atomicExch(&tags()[slot_of(key)], key);
    }

    // Moves the counts to the totals. Returns about how many sectors this thread added to.
    __device__ uint32_t flush(const auto &totals) const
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
    uint32_t slot_bits;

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

    // Eight neighbouring keys get neighbouring slots, so that a flush adds whole sectors. The square keeps keys with a
    // common stride out of one bank. Each block has its own hash, or a frequent key could lose its slot in all of them.
    __device__ uint32_t slot_of(uint32_t key) const
    {
        uint32_t mixed = (key >> 3) * GOLDEN + generator_random(blockIdx.x);
        return (__umulhi(mixed, mixed) ^ (key & 7)) & (slots() - 1);
    }
};
