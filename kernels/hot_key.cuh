// Keeps one frequent key out of an atomic that returns its old value, since lanes that meet there take turns.
//
// Each warp picks the commonest of 32 keys and counts it in registers. A bad pick costs speed and nothing else.
#pragma once

#include "block.cuh"

struct hot_key {
    uint32_t key;
    uint32_t count = 0; // a thread of a card-wide grid sees far fewer than 2^32 keys

    template <class Source>
    __device__ explicit hot_key(const Source &source)
    {
        uint32_t mine =
            padded_quad(source, generator_random(whole_grid().rank / WARP) / WARP * WARP % (source.quads + 1) +
                                    threadIdx.x % WARP)
                .x;
        uint32_t best = __popc(__match_any_sync(ALL_LANES, mine)) * WARP + threadIdx.x % WARP;
        for (uint32_t distance = WARP / 2; distance; distance /= 2)
            best = max(best, __shfl_xor_sync(ALL_LANES, best, distance));
        key = __shfl_sync(ALL_LANES, mine, best % WARP);
    }

    // Whether the candidate is the hot key, and so has now been counted.
    __device__ bool takes(uint32_t candidate)
    {
        count += candidate == key;
        return candidate == key;
    }

    // If the key is in this range.
    __device__ void add_to(const ranged_totals &totals, uint32_t first, uint32_t size)
    {
        u64 sum = warp_sum(u64(count));
        if (threadIdx.x % WARP == 0 && key - first < size && sum)
            totals.add(key, sum);
    }
};
