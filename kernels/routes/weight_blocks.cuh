// Each block sums its share of the pairs in a table of its own, in one of two ways.
//
// In windows, the table has a slot for each counter. Where they do not all fit, a block takes the keys of one window of
// them, and its neighbours read the same pairs, through L2, for the other windows.
//
// As a cache, it has slots for the block's frequent keys, and the others go to global atomics. A block that finds its
// keys scattered leaves its stretch to weight_partition.cuh. Without scratch for that, it reads the stretch in passes,
// each for as many totals as L2 keeps: an atomic that misses L2 costs as much as reading twenty pairs.
//
// Weights that lie too far apart for the table's limbs get a cache with more of them. Those too far apart for that
// are summed as doubles, and in windows so are keys that the cache would not catch.
#pragma once

#include "weight_partition.cuh"
#include "weight_slots.cuh"

namespace countbench
{

// What a block makes of its weights. A test can overrule the sample.
enum class weight_spread : uint8_t { AS_SAMPLED, TOO_WIDE_IN_SOME_BLOCKS, TOO_WIDE_FOR_TABLE, TOO_WIDE_FOR_ANY };

struct weight_blocks_layout {
    count_plan shape;
    limb_shape table, spanning; // the second takes the first's place if the weights lie far apart
    uint32_t windows;
    bool cached;
    weight_spread spread;
    uint32_t seed;
    scatter_test test;
    uint32_t passes;         // for scattered keys, or 0 if the cache is to decline them
    bool *summed;            // [blocks], at zero: of the partition that follows, if one does
    uint32_t *first_verdict; // the same
};

// The two ways run one after the other, each as slowly for some blocks as for all. So blocks whose samples differ only
// by chance all do what the first of them does. For the whole block.
__device__ __forceinline__ bool leaves_to_partition(float scattered, const weight_blocks_layout &layout)
{
    constexpr float CHANCE = 0.05f; // five times the error of a share among some thousand keys
    uint32_t mine = 1 + (scattered > layout.test.share), first = 0;
    if (threadIdx.x == 0 && fabsf(scattered - layout.test.share) < CHANCE)
        first = atomicCAS(layout.first_verdict, 0, mine);
    bool leaves = __syncthreads_or(threadIdx.x == 0 && (first ? first : mine) == 2);
    if (threadIdx.x == 0)
        layout.summed[blockIdx.x] = !leaves;
    return leaves;
}

// For the whole block. Returns false if it has declined the keys, and summed nothing.
template <class Source>
__device__ __forceinline__ bool sum_behind_cache(const Source &source, team readers, key_range window,
                                                 const weight_blocks_layout &layout, limb_fit fit,
                                                 total_of<Source> *totals)
{
    limb_shape shape = {fit.poor ? layout.spanning.slots : layout.table.slots,
                        fit.poor ? layout.spanning.limbs : layout.table.limbs, 1};
    if (fit.poor && layout.spread != weight_spread::TOO_WIDE_FOR_ANY)
        fit = fit_limbs(shape.limbs, source, readers);
    if (fit.poor && !layout.cached)
        return false;
    weight_table<typename Source::weight> table(shape, fit);
    sampled_slots slots(shape, layout.seed);
    auto total_at = [&](uint32_t slot) { return totals + slots.key_of(slot); };
    table.clear();
    slots.claim(source, readers, window);
    float share = layout.passes != 1 ? slots.share_scattered(source, readers, window, layout.test.distance) : 0;
    bool scattered = share > layout.test.share;
    await_earlier_kernel();
    if (layout.summed ? leaves_to_partition(share, layout) : scattered && !layout.passes)
        return false;

    for (uint32_t pass = 0, passes = scattered ? max(layout.passes, 1) : 1; pass < passes; pass++) {
        key_range range = part_of(window, pass, passes);
        pair_reader<Source, 1> reader(source, readers);
        run_sum<total_of<Source>> run;
        sum_hot_key(reader, range, true, totals, [&](const auto &quad) {
            uint32_t own[4];
            if (slots.find(quad.keys, range, own, [&](int i) { run.add(quad.keys[i], quad.weights[i], totals); }))
                table.add(own, quad.weights, total_at);
        });
        run.flush(totals);
    }
    table.merge(total_at);
    return true;
}

template <class Source>
__global__ void __launch_bounds__(TABLE_BLOCK, 1)
    sum_by_block(const __grid_constant__ Source source, uint32_t counters, total_of<Source> *totals,
                 const __grid_constant__ weight_blocks_layout layout)
{
    assume_one_dimension();
    if (layout.summed)
        let_next_kernel_start();
    team readers = layout.cached ? own_stretch(source.quads) : window_team(layout.windows);
    key_range window = part_of({0, counters}, blockIdx.x % layout.windows, layout.windows);
    limb_fit fit = fit_limbs(layout.table.limbs, source, readers);
    if (limb_format<typename Source::weight>::FLOATS && layout.spread != weight_spread::AS_SAMPLED)
        fit.poor = layout.spread != weight_spread::TOO_WIDE_IN_SOME_BLOCKS || blockIdx.x % 3 == 0;
    if (layout.cached || fit.poor)
        if (sum_behind_cache(source, readers, window, layout, fit, totals) || layout.cached)
            return;
    pair_reader reader(source, window_team(layout.windows));
    sum_window(reader, window, layout.table, fit, totals);
}

template <class Source>
int sum_by(const count_job *job, const weight_blocks_layout &layout, const Source &source)
{
    return zero_and_overlap(sum_by_block<Source>, job, layout.shape, source, job->counters, totals_for(job, source),
                            layout);
}

// Both have the same number of blocks.
struct weight_sampled_layout {
    count_plan shape;
    weight_blocks_layout cached;
    weight_partition_layout partition;
};

template <class Source>
int sum_by(const count_job *job, const weight_sampled_layout &layout, const Source &source)
{
    RETURN_IF_ERROR(launch_zeroing(job, layout.partition.zeroed_bytes));
    RETURN_IF_ERROR(launch_overlapping(sum_by_block<Source>, job, layout.cached.shape, source, job->counters,
                                       totals_for(job, source), layout.cached));
    return add_partitioned(job, layout.partition, source);
}

} // namespace countbench
