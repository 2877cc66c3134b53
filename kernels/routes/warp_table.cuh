// A few hundred counters in shared memory that belong to one warp, and move to wherever a good part of its keys lie:
// around a frequent key, or along a sorted or smooth stream. They take the keys on which atomics that return a value
// would queue. Moving costs a global atomic for each counter that was used, at most once a strip.
//
// Exact because only its own warp touches its table, and empties it before it moves. It sees fewer than 2^32 keys.
#pragma once

#include "../countbench/shared.cuh"
#include "long_runs.cuh"

namespace countbench
{

class warp_table
{
  public:
    __host__ __device__ static constexpr uint32_t bytes(uint32_t size, uint32_t threads)
    {
        return threads / WARP * (size + 4) * sizeof(uint32_t);
    }

    // `storage` is for the whole block's tables, and starts at zero.
    __device__ warp_table(char *storage, uint32_t size, uint32_t warp)
        : counts(reinterpret_cast<uint32_t *>(storage + warp * bytes(size, WARP))), size(size)
    {
    }

    // Turns the keys that it counts into misses, and returns whether the warp may have any left. If it looked at them,
    // `left` gets a bit for each that it did not take. `turn` varies the key that it may move to. A strip that it
    // cannot cover may go to count_if_runs instead.
    __device__ bool leaves_some(strip_keys &keys, uint32_t turn, const auto &totals, uint32_t &left)
    {
        uint32_t base = first_key();
        uint32_t sample = sample_of(keys), counted = __ballot_sync(ALL_LANES, totals.holds(sample));
        // Midway between the strip's ends if they are close, and otherwise on a key from its middle.
        uint32_t first = __shfl_sync(ALL_LANES, sample, 0), last = __shfl_sync(ALL_LANES, sample, WARP - 1);
        uint32_t from = turn * GOLDEN >> 30 << 3, middles = __funnelshift_r(counted, counted, from) & 0x18181818;
        uint32_t middle = __shfl_sync(ALL_LANES, sample, from + __ffs(middles) - 1);
        uint32_t moved = (counted & 1 && last - first + size < 2 * size ? (first + last + 1) / 2 : middle) - size / 2;
        uint32_t here = __popc(counted & __ballot_sync(ALL_LANES, sample - base < size));
        uint32_t there = __popc(counted & __ballot_sync(ALL_LANES, sample - moved < size));
        if (max(here, there) < WARP * 3 / 4 && count_if_runs(keys, totals))
            return false;
        // It takes a clear gain to move, or chance would move it at every other strip.
        if (there >= here + WARP / 4 || (there > here && there == __popc(counted) && there >= WARP / 4)) {
            flush(totals);
            base = moved;
            if (lane_rank() == 0)
                first_key() = base;
            __syncwarp();
        } else if (here < WARP / 4) {
            return true;
        }
        if (max(here, there) == WARP && takes_all(keys, base))
            return false;
        uint32_t all = KEY_MISS;
        left = 0;
#pragma unroll
        for (uint32_t i = 0; i < LANE_KEYS; i++) {
            uint32_t place = min(keys[i] - base, size); // a spare counter is cheaper than a branch
            atomicAdd(&counts[place], 1);
            if (place < size)
                keys[i] = KEY_MISS;
            else
                left |= 1u << i;
            all &= keys[i];
        }
        return __any_sync(ALL_LANES, all != KEY_MISS);
    }

    __device__ void flush(const auto &totals) const
    {
        __syncwarp();
        uint32_t base = first_key();
#pragma unroll 1
        for (uint32_t done = 0; done < size; done += 4 * WARP) {
            uint32_t i = done + lane_rank(), found[4];
#pragma unroll
            for (uint32_t k = 0; k < 4; k++)
                found[k] = counts[i + k * WARP];
#pragma unroll
            for (uint32_t k = 0; k < 4; k++)
                if (found[k]) {
                    counts[i + k * WARP] = 0;
                    totals.add(base + i + k * WARP, found[k]);
                }
        }
        __syncwarp();
    }

  private:
    uint32_t *counts, size; // the size is a multiple of 128

    // Counts the strip if all of it is in the table, which takes far fewer instructions, and says whether.
    __device__ bool takes_all(const strip_keys &keys, uint32_t base) const
    {
        // From the other end, or the compiler would keep every key's place for leaves_some, and spill.
        uint32_t minus_end = 0 - base - size, farthest = UINT32_MAX;
        asm("" : "+r"(minus_end));
#pragma unroll
        for (uint32_t key : keys)
            farthest = min(farthest, key + minus_end);
        if (__any_sync(ALL_LANES, farthest < 0 - size))
            return false;
        uint32_t origin = shared_address(counts) - base * sizeof(uint32_t);
#pragma unroll
        for (uint32_t key : keys)
            atomicAdd(shared_pointer(origin + key * uint32_t(sizeof(uint32_t))), 1);
        return true;
    }

    // A spare counter follows the table, and then this, for which there is no register to spare.
    __device__ uint32_t &first_key() const
    {
        return counts[size + 1];
    }
};

} // namespace countbench
