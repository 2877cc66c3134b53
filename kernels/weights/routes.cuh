// The two kernels of weighted `auto`. Both keep a warp's hot key in registers; they differ in where the rest go.
#pragma once

#include "../zeroing.cuh"
#include "running_sums.cuh"
#include "sampled_slots.cuh"

// Straight to the totals.
template <class Source, class Total>
__global__ void __launch_bounds__(BLOCK_MAX) sum_directly(Source source, uint32_t counters, Total *totals)
{
    pair_reader reader(source);
    run_sum<Total> run;
    await_zeroed_totals();
    sum_hot_key(reader, {0, counters}, true, totals,
                [&](uint32_t key, uint32_t weight) { run.add(key, weight, totals); });
    run.flush(totals);
}

struct block_layout {
    uint32_t windows;  // a block takes the keys of one; the blocks of the others read the same stretch, through L2
    table_shape table; // a slot for each counter of a window or, if `cached`, for the frequent keys
    bool cached;
    uint32_t passes = 1;       // for keys that prove to be scattered
    table_shape spanning = {}; // a cache to take the table's place, if the weights lie too far apart for its limbs
    bool alone = false;        // the only block zeroes the totals itself, which saves a launch
};

__device__ __forceinline__ key_range part_of(uint32_t counters, uint32_t part, uint32_t parts)
{
    uint32_t size = (counters + parts - 1) / parts, first = min(part * size, counters);
    return {first, min(size, counters - first)};
}

template <class Source, class Total>
__device__ __forceinline__ void sum_in_window(pair_reader<Source> &reader, key_range window,
                                              const limb_table<Total> &table, Total *totals)
{
    sum_hot_key(reader, window, table.shape.copies < COPIES_MAX, totals,
                [&](uint32_t key, uint32_t weight) { table.add(key - window.first, weight, totals, key); });
    merge_table(table, totals, [&](uint32_t slot) { return window.first + slot; });
}

template <class Source, class Total>
__device__ __forceinline__ void sum_behind_cache(pair_reader<Source> reader, key_range window,
                                                 const limb_table<Total> &table, const sampled_slots &slots,
                                                 Total *totals)
{
    run_sum<Total> run;
    sum_hot_key(reader, window, true, totals, [&](uint32_t key, uint32_t weight) {
        if (uint32_t slot = slots.slot_of(key); slot != sampled_slots::NONE)
            table.add(slot, weight, totals, key);
        else
            run.add(key, weight, totals);
    });
    run.flush(totals);
    merge_table(table, totals, [&](uint32_t slot) { return slots.key_of(slot); });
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

// Each block chooses for its own stretch of the stream, from samples of its weights and keys.
template <class Source, class Total>
__global__ void __launch_bounds__(BLOCK_MAX, 1)
    sum_by_block(Source source, uint32_t counters, Total *totals, block_layout layout)
{
    team readers = own_stretch(source.quads, layout.windows);
    pair_reader reader(source, readers);
    key_range window = part_of(counters, blockIdx.x % layout.windows, layout.windows);
    if (layout.alone)
        zero_words(totals, 2 * counters);
    limb_fit fit = fit_limbs<Total>(layout.table.limbs, source, readers);
    limb_table<Total> table(fit.poor ? layout.spanning : layout.table, fit.poor ? limb_fit{} : fit);
    await_zeroed_totals();
    if (!layout.cached && !fit.poor)
        return sum_in_window(reader, window, table, totals);
    sampled_slots slots(table, source, readers, window, counters / layout.passes);
    if (layout.passes > 1 && slots.found_scattered())
        sum_in_passes(source, readers, counters, layout.passes, totals);
    else
        sum_behind_cache(pair_reader(source, readers), window, table, slots, totals);
}
