// What shared_multipass and shared_windows share: counting one range of the counters, a window, in shared memory.
#pragma once

#include "../block.cuh"
#include "../countbench/dense_table.cuh"

// Each window costs another reading of the keys; beyond this many, other strategies always win.
constexpr uint32_t WINDOWS_MAX = 8;

template <class Source, class Counter>
__device__ __forceinline__ void count_window(const Source &source, uint32_t first, uint32_t size, Counter *totals,
                                             team readers = whole_grid())
{
    countbench::dense_table<countbench::placing::IN_ORDER> table = {zeroed_shared_words(size), size};
    auto count = [&](uint32_t key) { table.add(key - first); };
    for_each_key<4>(source, count, readers);
    merge_block(table.counts, size, totals + first);
}

inline uint32_t window_count(const count_job *job)
{
    return divide_up(job->counters, job->device.shared_bytes_per_block / sizeof(uint32_t) - 1);
}

// Plans the fewest equal windows that fit.
inline const char *plan_windows(const count_job *job, count_plan *plan)
{
    if (window_count(job) > WINDOWS_MAX)
        return "the counters need more than 8 windows of shared memory";
    plan->shared_bytes = (divide_up(job->counters, window_count(job)) + 1) * sizeof(uint32_t);
    plan_shape(job, plan);
    return unless_block_wraps(job, plan->blocks);
}
