// A direct-mapped cache of counters in shared memory. The block's first keys claim the slots, first come first served,
// which favours the frequent ones; a key that has no slot goes to global memory.
//
// Exact because the tags do not change once counting starts, so an event goes to its own key's slot or its own total.
#pragma once

#include "block.cuh"

constexpr size_t CACHE_SLOT_BYTES = 2 * sizeof(uint32_t); // a tag and a count

template <class Source, class Counter>
__device__ __forceinline__ void cache_count(const Source &source, uint32_t counters, uint32_t slots, Counter *totals)
{
    // A tag is its key + 1, so that 0 is an empty slot.
    uint32_t *counts = zeroed_shared_words(2 * slots), *tags = counts + slots;
    auto slot_of = [&](uint32_t key) { return generator_scale(key * 0x9E3779B1u, slots); };
    auto claim = [&](uint32_t key) {
        if (key < counters)
            atomicCAS(&tags[slot_of(key)], 0, key + 1);
    };
    team first_keys = whole_grid();
    first_keys.end = uint64_t(first_keys.size) * divide_up(slots, 4 * blockDim.x);
    for_each_key<1>(source, claim, first_keys);
    __syncthreads();

    for_each_key<4>(source, [&](uint32_t key) {
        if (key >= counters)
            return;
        if (tags[slot_of(key)] == key + 1)
            atomicAdd(&counts[slot_of(key)], 1);
        else
            atomicAdd(&totals[key], Counter(1));
    });

    __syncthreads();
    for (uint32_t slot = threadIdx.x; slot < slots; slot += blockDim.x)
        if (counts[slot])
            atomicAdd(&totals[tags[slot] - 1], Counter(counts[slot]));
}

inline const char *plan_cache(const count_job *job, count_plan *plan)
{
    // Half of shared memory, or less if a block has too few keys to fill it.
    size_t slots = std::clamp<uint64_t>(job->events / job->device.sm_count / 2, BLOCK_MAX,
                                        job->device.shared_bytes_per_block / 2 / CACHE_SLOT_BYTES);
    plan->shared_bytes = slots * CACHE_SLOT_BYTES;
    plan_shape(job, plan);
    return unless_block_wraps(job, plan->blocks);
}
