// shared_atomic for more counters than fit: one pass over the keys for each range of counters that does.
//
// The classic answer for 60,000 counters. It is as indifferent to contention as shared_atomic, and bound by DRAM:
// P passes reach 1/P of the ceiling. Exact because each key is in exactly one range.
#include "families/windows.cuh"

template <class Source, class Counter>
__global__ void __launch_bounds__(BLOCK_MAX)
    shared_multipass(Source source, uint32_t first, uint32_t size, Counter *totals)
{
    count_window(source, first, size, totals);
}

static int launch(const count_job *job, const count_plan *plan)
{
    RETURN_IF_ERROR(zero_totals(job));
    return with_job_types(job, [&](auto source, auto *totals) {
        uint32_t size = divide_up(job->counters, window_count(job));
        for (uint32_t first = 0; first < job->counters; first += size)
            RETURN_IF_ERROR(launch_kernel(INSTANCE_OF(shared_multipass)(source, totals), job, *plan, source, first,
                                          std::min(size, job->counters - first), totals));
        return cudaSuccess;
    });
}

extern "C" const strategy strategy_shared_multipass = {
    .name = "shared_multipass",
    .family = "shared",
    .summary = "one pass over the keys for each range of counters that fits in shared memory",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_windows, &strategy_shared_multipass>,
    .launch = launch,
};
