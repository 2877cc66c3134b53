// For more counters than shared memory holds: a table for a block's frequent keys, in front of global atomics.
//
// A block that finds its keys scattered leaves its stretch to weight_partition.cuh. Without scratch for that, it reads
// the stretch in passes, each for as many totals as L2 keeps: an atomic that misses L2 costs as much as reading twenty
// pairs.
#pragma once

#include "weight_partition.cuh"
#include "weight_slots.cuh"

namespace countbench
{

struct weight_cached_layout {
    count_plan shape;
    limb_shape table;
    uint32_t seed;
    bool doubles = false; // whatever the sample of the weights says
    scatter_test test = {};
    uint32_t passes = 1;
    bool *summed = nullptr; // [blocks], at zero: of the partition that follows, if one does
};

template <class Source>
__global__ void __launch_bounds__(TABLE_BLOCK, 1)
    sum_behind_cache(const __grid_constant__ Source source, uint32_t counters, total_of<Source> *totals,
                     weight_cached_layout layout)
{
    assume_one_dimension();
    if (layout.summed)
        let_next_kernel_start();
    team readers = own_stretch(source.quads);
    limb_fit fit = layout.doubles ? limb_fit{0, true} : fit_limbs(layout.table.limbs, source, readers);
    weight_table<typename Source::weight> table({layout.table.slots, layout.table.limbs, 1}, fit);
    sampled_slots slots(layout.table, layout.seed);
    table.clear();
    slots.claim(source, readers, {0, counters});
    bool scattered =
        (layout.summed || layout.passes > 1) && slots.finds_scattered(source, readers, {0, counters}, layout.test);
    await_earlier_kernel();
    if (layout.summed && scattered)
        return;
    if (layout.summed && threadIdx.x == 0)
        layout.summed[blockIdx.x] = true;

    for (uint32_t pass = 0, passes = scattered ? layout.passes : 1; pass < passes; pass++) {
        key_range range = part_of(counters, pass, passes);
        pair_reader<Source, 1> reader(source, readers);
        run_sum<total_of<Source>> run;
        sum_hot_key(reader, range, true, totals, [&](const auto &quad) {
            uint32_t own[4];
            if (slots.find(quad.keys, range, own, [&](int i) { run.add(quad.keys[i], quad.weights[i], totals); }))
                table.add(quad, own, totals);
        });
        run.flush(totals);
    }
    table.merge(totals, [&](uint32_t slot) { return slots.key_of(slot); });
}

template <class Source>
int sum_by(const count_job *job, const weight_cached_layout &layout, const Source &source)
{
    return zero_and_overlap(sum_behind_cache<Source>, job, layout.shape, source, job->counters, totals_for(job, source),
                            layout);
}

// Both have the same number of blocks.
struct weight_sampled_layout {
    count_plan shape;
    weight_cached_layout cached;
    weight_partition_layout partition;
};

template <class Source>
int sum_by(const count_job *job, const weight_sampled_layout &layout, const Source &source)
{
    RETURN_IF_ERROR(launch_zeroing(job, layout.partition.zeroed_bytes));
    RETURN_IF_ERROR(launch_overlapping(sum_behind_cache<Source>, job, layout.cached.shape, source, job->counters,
                                       totals_for(job, source), layout.cached));
    return add_partitioned(job, layout.partition, source);
}

} // namespace countbench
