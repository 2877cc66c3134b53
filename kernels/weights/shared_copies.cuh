// Copies of the 64-bit totals in a block's shared memory, updated with atomicAdd and merged at the end.
//
// Shared memory has no 64-bit or float add, so each atomicAdd is a compare-and-swap loop, which starts again whenever
// another thread got there first.
#pragma once

#include "pairs.cuh"

// `copies` is a power of two. A counter's copies lie side by side, so lanes with different copies use different banks.
template <class Source, class Total>
__global__ void __launch_bounds__(BLOCK_MAX)
    sum_in_copies(const __grid_constant__ Source source, uint32_t counters, Total *totals, uint32_t copies)
{
    Total *sums = reinterpret_cast<Total *>(zeroed_shared_words(2 * counters * copies));
    Total *mine = sums + (threadIdx.x & (copies - 1));
    for_each_pair(source, [&](uint32_t key, auto weight) {
        if (key < counters)
            atomicAdd(&mine[key * copies], Total(weight));
    });
    __syncthreads();
    for (uint32_t key = threadIdx.x; key < counters; key += blockDim.x) {
        Total sum = 0;
        for (uint32_t copy = 0; copy < copies; copy++)
            sum += sums[key * copies + ((key + copy) & (copies - 1))];
        if (sum != 0)
            atomicAdd(&totals[key], sum);
    }
}

inline const char *plan_copies(const count_job *job, count_plan *plan, uint32_t copies)
{
    plan->shared_bytes = copies * totals_bytes(job);
    if (plan->shared_bytes > job->device.shared_bytes_per_block)
        return "the totals do not fit in shared memory";
    plan_shape(job, plan);
    return nullptr;
}

inline int launch_copies(const count_job *job, const count_plan *plan)
{
    return zero_and_sum(job, plan, INSTANCE_OF(sum_in_copies), uint32_t(plan->shared_bytes / totals_bytes(job)));
}
