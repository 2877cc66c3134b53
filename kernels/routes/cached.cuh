// For many counters of which few are used, or keys that come in runs. Each block takes a stretch of the stream. Keys
// from random places in it claim the slots of a large cache; a key that has none goes to the totals, with the rest of
// its run.
//
// Those global atomics do not queue: a key that is frequent anywhere in a stretch has a slot, and one that is frequent
// only for a moment meets few other blocks, as each starts at a random place.
//
// Exact because a slot that is claimed keeps its key, and a block sees fewer than 2^32 keys.
#pragma once

#include "../countbench/tag_table.cuh"
#include "../input/logged.cuh"
#include "../input/strips.cuh"
#include "route.cuh"
#include "warp_runs.cuh"
#include "zeroing.cuh"

namespace countbench
{

struct cached_layout {
    uint32_t draws, seed; // each draw is eight keys for every thread
    uint32_t slots;
    count_plan shape;
    size_t zeroed_bytes = 0;
};

// Adds those of four keys that are no misses. For whole warps.
__device__ __forceinline__ void add_what_is_left(const uint32_t *keys, const total_range &totals)
{
    if (!__any_sync(ALL_LANES, (keys[0] & keys[1] & keys[2] & keys[3]) != KEY_MISS))
        return;
    uint32_t lengths[4] = {1, 1, 1, 1};
    if (__any_sync(ALL_LANES, keys[1] == keys[2] && keys[1] != KEY_MISS))
        measure_runs(keys, lengths);
#pragma unroll
    for (int i = 0; i < 4; i++)
        totals.add(lengths[i] ? keys[i] : KEY_MISS, lengths[i]);
    __syncwarp();
}

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    cached_count(const __grid_constant__ Source given, const __grid_constant__ cached_layout layout,
                 const __grid_constant__ total_range totals, const route *chosen)
{
    assume_one_dimension();
    const auto &source = as_written(given);
    let_next_kernel_start();
    await_earlier_kernel();
    if (passed_over(chosen, route::CACHED))
        return;
    tagged_counts<2> cache(shared_words(), layout.slots, block_salt());
    cache.clear();
    zero_shared(shared_words() + layout.slots, layout.slots);
    uint32_t strips = (source.quads / STRIP_QUADS + gridDim.x - 1) / gridDim.x; // in a block's stretch
    uint64_t first = uint64_t(blockIdx.x) * strips;
    auto place = [&](uint32_t nth) {
        return first * STRIP_QUADS +
               sample_place(strips * STRIP_QUADS, threadIdx.x, BLOCK_MAX, layout.seed + block_salt() + nth);
    };
    auto quad_at = [&](uint64_t q) { return read_quad(source, min(q, source.quads - 1)); };
#pragma unroll 1
    for (uint32_t draw = 0; draw < layout.draws; draw++) {
        // Each place is a trip to DRAM. It gives two quads, unless they are of one run.
        uint64_t q = place(2 * draw);
        uint4 front = quad_at(q), back = quad_at(q ^ 1);
        if (front.y == back.y && front.z == back.z)
            back = quad_at(place(2 * draw + 1));
#pragma unroll 1
        for (uint32_t i = 0; i < 4; i++)
            for (uint32_t key : {one_of(front, i), one_of(back, i)})
                cache.claim(totals.holds(key) ? key : KEY_MISS), __syncwarp();
    }

    uint32_t start = generator_scale(block_salt(), strips), turn = warp_rank();
    auto strip_of = [&](uint32_t nth) {
        return strip_loader(source, nth < strips ? first + min(start + nth, start + nth - strips) : UINT64_MAX);
    };
    strip_keys keys = {};
    strip_of(turn).load(keys);
    __syncthreads();
    while (turn < strips) {
        if (strip_of(turn).exists)
#pragma unroll
            for (uint32_t i = 0; i < LANE_KEYS; i += 4) {
                cache.take_four(keys + i);
                add_what_is_left(keys + i, totals);
            }
        strip_of(turn += BLOCK_MAX / WARP).load(keys);
    }
    __syncthreads();
    cache.drain(totals);
    add_keys_after_strips(source, totals);
}

// After a kernel of ours.
template <class Source>
int add_by(const count_job *job, const cached_layout &layout, Source source, const route *chosen = nullptr)
{
    return launch_overlapping(cached_count<Source>, job, layout.shape, source, layout, total_range(job), chosen);
}

} // namespace countbench
