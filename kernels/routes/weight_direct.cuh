// Global atomics, less those of a warp's hot key and of runs. For too few events to repay a table in shared memory.
#pragma once

#include "weight_registers.cuh"
#include "zeroing.cuh"

namespace countbench
{

struct weight_direct_layout {
    count_plan shape;
};

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    sum_directly(const __grid_constant__ Source source, uint32_t counters, total_of<Source> *totals)
{
    assume_one_dimension();
    pair_reader<Source, 1> reader(source);
    run_sum<total_of<Source>> run;
    await_earlier_kernel();
    sum_hot_key(reader, {0, counters}, true, totals, [&](const auto &quad) {
#pragma unroll
        for (int i = 0; i < 4; i++)
            if (quad.keys[i] < counters)
                run.add(quad.keys[i], quad.weights[i], totals);
    });
    run.flush(totals);
}

template <class Source>
int sum_by(const count_job *job, const weight_direct_layout &layout, const Source &source)
{
    return zero_and_overlap(sum_directly<Source>, job, layout.shape, source, job->counters, totals_for(job, source));
}

} // namespace countbench
