// The two kernels of weighted `auto`. Both keep a warp's hot key in registers; they differ in where the rest go.
#pragma once

#include "../routes/zeroing.cuh"
#include "running_sums.cuh"
#include "sampled_slots.cuh"

// Straight to the totals.
template <class Source, class Total>
__global__ void __launch_bounds__(BLOCK_MAX) sum_directly(Source source, uint32_t counters, Total *totals)
{
    pair_reader<Source, 1> reader(source);
    run_sum<Total> run;
    await_earlier_kernel();
    sum_hot_key(reader, {0, counters}, true, totals, [&](const pair_quad &quad) {
#pragma unroll
        for (int i = 0; i < 4; i++)
            if (quad.keys[i] < counters)
                run.add(quad.keys[i], quad.weights[i], totals);
    });
    run.flush(totals);
}

struct block_layout {
    uint32_t windows;  // a block takes the keys of one; the blocks of the others read the same pairs, through L2
    table_shape table; // a slot for each counter of a window or, if `cached`, for the frequent keys
    bool cached;
    uint32_t passes = 1;       // over the one window, if its keys prove to be scattered
    table_shape spanning = {}; // a cache to take the table's place, if the weights lie too far apart for its limbs
    bool alone = false;        // the only block zeroes the totals itself, which saves a launch
};

__device__ __forceinline__ key_range part_of(uint32_t counters, uint32_t part, uint32_t parts)
{
    uint32_t size = (counters + parts - 1) / parts, first = min(part * size, counters);
    return {first, min(size, counters - first)};
}

template <class Source, class Total>
__device__ __forceinline__ void sum_in_window(const Source &source, key_range window, Total *totals,
                                              const block_layout &layout, limb_fit fit)
{
    pair_reader reader(source, window_team(layout.windows));
    limb_table<Total> table(layout.table, fit);
    await_earlier_kernel();
    // With four copies, even a warp that holds one key keeps up with memory.
    sum_hot_key(reader, window, table.shape.copies < 4, totals,
                [&](const pair_quad &quad) { add_in_range(table, quad, window, totals); });
    merge_table(table, totals, [&](uint32_t slot) { return window.first + slot; });
}

// An atomic that misses L2 costs as much as reading twenty pairs. So each pass adds to as many totals as L2 keeps.
template <class Source, class Total>
__device__ __forceinline__ void sum_in_passes(const Source &source, team readers, uint32_t counters, uint32_t passes,
                                              Total *totals)
{
    for (uint32_t pass = 0; pass < passes; pass++) {
        key_range range = part_of(counters, pass, passes);
        pair_reader(source, readers).for_each_pair([&](uint32_t key, uint32_t weight) {
            if (range.holds(key))
                atomicAdd(&totals[key], weight_as<Total>(weight));
        });
    }
}

template <class Source, class Total>
__device__ __forceinline__ void sum_behind_cache(const Source &source, team readers, key_range window, Total *totals,
                                                 const block_layout &layout, limb_fit fit)
{
    limb_table<Total> table(fit.poor ? layout.spanning : layout.table, fit.poor ? limb_fit{} : fit);
    sampled_slots slots(table, source, readers, window, window.size / layout.passes);
    await_earlier_kernel();
    if (layout.passes > 1 && slots.found_scattered())
        return sum_in_passes(source, readers, window.size, layout.passes, totals);
    pair_reader<Source, 1> reader(source, readers);
    run_sum<Total> run;
    sum_hot_key(reader, window, true, totals, [&](const pair_quad &quad) {
        slots.add(table, quad, window, totals, [&](uint32_t key, uint32_t weight) { run.add(key, weight, totals); });
    });
    run.flush(totals);
    merge_table(table, totals, [&](uint32_t slot) { return slots.key_of(slot); });
}

// Each block chooses for its own share of the stream, from samples of its weights and keys.
template <class Source, class Total>
__global__ void __launch_bounds__(TABLE_BLOCK, 1)
    sum_by_block(Source source, uint32_t counters, Total *totals, block_layout layout)
{
    team readers = layout.cached ? own_stretch(source.quads) : window_team(layout.windows);
    key_range window = part_of(counters, blockIdx.x % layout.windows, layout.windows);
    if (layout.alone)
        zero_words(totals, 2 * counters);
    limb_fit fit = fit_limbs<Total>(layout.table.limbs, source, readers);
    if (layout.cached || fit.poor)
        sum_behind_cache(source, readers, window, totals, layout, fit);
    else
        sum_in_window(source, window, totals, layout, fit);
}
