// A slot in shared memory for each counter. Where they do not all fit, a block takes the keys of one window of them,
// and its neighbours read the same pairs, through L2, for the other windows.
#pragma once

#include "weight_registers.cuh"
#include "weight_table.cuh"
#include "zeroing.cuh"

namespace countbench
{

struct weight_windows_layout {
    count_plan shape;
    limb_shape table;
    uint32_t windows;
    bool alone;   // the only block zeroes the totals itself, which saves a launch
    bool doubles; // whatever the sample of the weights says
};

// For the whole block: adds what the reader has in the window to the totals.
template <class Reader, class Total>
__device__ __forceinline__ void sum_window(Reader &reader, key_range window, limb_shape shape, limb_fit fit,
                                           Total *totals)
{
    weight_table<typename Reader::weight> table({window.size, shape.limbs, shape.copies}, fit);
    table.clear();
    __syncthreads();
    await_earlier_kernel();
    // With four copies of the limbs, even a warp that holds one key keeps up with memory.
    sum_hot_key(reader, window, shape.copies < 4 || table.of_doubles(), totals, [&](const auto &quad) {
        const uint32_t *keys = quad.keys, first = window.first;
        table.add(quad, {keys[0] - first, keys[1] - first, keys[2] - first, keys[3] - first}, totals);
    });
    table.merge(totals, [&](uint32_t slot) { return window.first + slot; });
}

template <class Source>
__global__ void __launch_bounds__(TABLE_BLOCK, 1)
    sum_in_windows(const __grid_constant__ Source source, uint32_t counters, total_of<Source> *totals,
                   weight_windows_layout layout)
{
    assume_one_dimension();
    team readers = window_team(layout.windows);
    pair_reader reader(source, readers);
    if (layout.alone)
        zero_words(totals, counters * sizeof *totals / sizeof(uint32_t));
    limb_fit fit = layout.doubles ? limb_fit{0, true} : fit_limbs(layout.table.limbs, source, readers);
    sum_window(reader, part_of(counters, blockIdx.x % layout.windows, layout.windows), layout.table, fit, totals);
}

template <class Source>
int sum_by(const count_job *job, const weight_windows_layout &layout, const Source &source)
{
    auto *totals = totals_for(job, source);
    if (layout.alone)
        return launch_kernel(sum_in_windows<Source>, job, layout.shape, source, job->counters, totals, layout);
    return zero_and_overlap(sum_in_windows<Source>, job, layout.shape, source, job->counters, totals, layout);
}

} // namespace countbench
