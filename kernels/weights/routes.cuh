// The three kernels of weighted `auto`. Each keeps a warp's hot key in registers; they differ in where the rest go.
#pragma once

#include "../zeroing.cuh"
#include "running_sums.cuh"
#include "sampled_slots.cuh"

struct route_layout {
    table_shape table;
    uint32_t parts;     // windows of the table, or passes behind the cache
    uint32_t part_size; // in counters
    bool elect;
    bool alone; // the only block zeroes the totals itself, which saves a launch
};

__device__ __forceinline__ key_range part_of(const route_layout &layout, uint32_t part, uint32_t counters)
{
    uint32_t first = min(part * layout.part_size, counters);
    return {first, min(layout.part_size, counters - first)};
}

// Straight to the totals.
template <class Source, class Total>
__global__ void __launch_bounds__(BLOCK_MAX) sum_directly(Source source, uint32_t counters, Total *totals, route_layout)
{
    pair_reader reader(source);
    run_sum<Total> run;
    await_zeroed_totals();
    sum_hot_key(reader, {0, counters}, true, totals,
                [&](uint32_t key, uint32_t weight) { run.add(key, weight, totals); });
    run.flush(totals);
}

// Into a table of all the counters, or of one window of them. The blocks of the other windows read the same stretch at
// the same time, and so find it in L2.
template <class Source, class Total>
__global__ void __launch_bounds__(BLOCK_MAX, 1)
    sum_in_window(Source source, uint32_t counters, Total *totals, route_layout layout)
{
    team readers = own_stretch(source.quads, layout.parts);
    pair_reader reader(source, readers);
    key_range window = part_of(layout, blockIdx.x % layout.parts, counters);
    if (layout.alone)
        zero_words(totals, 2 * counters);
    limb_table<Total> table(layout.table, source, readers);
    await_zeroed_totals();
    sum_hot_key(reader, window, layout.elect, totals,
                [&](uint32_t key, uint32_t weight) { table.add(key - window.first, weight, totals, key); });
    merge_table(table, totals, [&](uint32_t slot) { return window.first + slot; });
}

// Whether the sample's keys are far apart, and repeat as seldom as keys that are spread over more than `part_size`
// counters would.
__device__ __forceinline__ bool is_scattered(const sampled_slots &slots, const route_layout &layout)
{
    uint32_t sampled = block_sum<1>(slots.sampled), repeated = block_sum<2>(slots.repeated);
    return 2 * block_sum<3>(slots.distant) > sampled &&
           u64(repeated) * layout.part_size < u64(sampled) * layout.table.slots / 2;
}

// Into a table of the frequent keys, and otherwise to the totals. An atomic that misses L2 costs as much as reading
// twenty pairs, so scattered keys are read in passes, each of which adds to as many totals as L2 holds.
template <class Source, class Total>
__global__ void __launch_bounds__(BLOCK_MAX, 1)
    sum_behind_cache(Source source, uint32_t counters, Total *totals, route_layout layout)
{
    team readers = own_stretch(source.quads);
    limb_table<Total> table(layout.table, source, readers);
    sampled_slots slots(table, source, readers, counters, layout.part_size / 4);
    if (layout.parts > 1 && !is_scattered(slots, layout))
        layout.parts = 1, layout.part_size = counters;
    run_sum<Total> run;
    await_zeroed_totals();
    for (uint32_t pass = 0; pass < layout.parts; pass++) {
        pair_reader reader(source, readers);
        sum_hot_key(reader, part_of(layout, pass, counters), true, totals, [&](uint32_t key, uint32_t weight) {
            if (uint32_t slot = slots.slot_of(key); slot != slots.NONE)
                table.add(slot, weight, totals, key);
            else
                run.add(key, weight, totals);
        });
    }
    run.flush(totals);
    merge_table(table, totals, [&](uint32_t slot) { return slots.key_of(slot); });
}
