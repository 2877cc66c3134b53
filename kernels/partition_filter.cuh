// The front of partition's first pass: counts the keys that repeat in a cache, so that they need no sorting.
//
// A key from each thread shows how much of a tile the cache would take, and how much of it repeats. From that the block
// decides, tile by tile, whether to pass the cache by, use it, or fill it anew. A wrong decision sends keys to the
// sort, which takes any stream at about the same speed; global atomics are rationed.
#pragma once

#include "partition_layout.cuh"
#include "run_length.cuh"

using tile_keys = uint32_t[THREAD_KEYS];

__device__ __forceinline__ uint4 quad_of(const tile_keys &keys, uint32_t i)
{
    return {keys[4 * i], keys[4 * i + 1], keys[4 * i + 2], keys[4 * i + 3]};
}

// Whether some thread sampled this key before, in this tile or a recent one.
__device__ __forceinline__ bool seen_lately(uint32_t key, const partition_layout &layout)
{
    uint32_t *probe = shared_at<uint32_t>(layout.probe_at) + (key * key_cache::GOLDEN >> (32 - layout.probe_bits));
    return key_cache::repeats_neighbour(key) || atomicExch(probe, key) == key;
}

// Adds what is left straight to the totals, if that is so few runs that they could all be on one counter.
__device__ __forceinline__ bool finish_as_runs(const tile_keys &keys, bool any_here, const ranged_totals &totals)
{
    uint32_t runs = 0;
    any_here = __any_sync(ALL_LANES, any_here);
    if (any_here)
#pragma unroll
        for (uint32_t i = 0; i < THREAD_QUADS; i++) {
            warp_runs row(quad_of(keys, i));
#pragma unroll
            for (uint32_t k = 0; k < 4; k++)
                runs += row.starts[k] && totals.holds(row.keys[k]);
        }
    if (block_sum<3>(runs) > blockDim.x / 8)
        return false;
    if (any_here)
#pragma unroll
        for (uint32_t i = 0; i < THREAD_QUADS; i++)
            warp_runs(quad_of(keys, i)).for_each([&](uint32_t key, uint32_t length) { totals.add(key, length); });
    return true;
}

// Turns the keys that it counts into misses, and returns whether any are left to sort. `debt` is the sectors flushed
// beyond the allowance so far. Always passes a barrier.
__device__ __forceinline__ bool filter_tile(tile_keys &keys, uint32_t &debt, const partition_layout &layout,
                                            const ranged_totals &totals)
{
    key_cache cache(layout.slot_bits);
    uint32_t sample = threadIdx.x % 2 ? keys[3] : keys[0];
    uint32_t found = block_sum<0>(uint32_t(cache.holds(sample)) << 16 | seen_lately(sample, layout));
    uint32_t held = found >> 16, repeated = found & 0xFFFF;
    debt -= min(debt, layout.flush_allowance);

    if (!debt && repeated >= held + blockDim.x / 16) {
        debt = block_sum<1>(cache.flush(totals));
#pragma unroll
        for (uint32_t i = 0; i < THREAD_QUADS; i++)
            cache.claim(quad_of(keys, i), i);
        __syncthreads();
    } else if (held < blockDim.x / 8) {
        return true;
    }

    uint32_t left_here = 0;
#pragma unroll
    for (uint32_t &key : keys) {
        bool counted = cache.count(key);
        key = counted ? KEY_MISS : key;
        left_here += !counted;
    }
    uint32_t left = block_sum<2>(left_here);
    return left && (left > blockDim.x * THREAD_KEYS / 16 || !finish_as_runs(keys, left_here, totals));
}
