// WRONG ON PURPOSE: a plain ++ on global memory. Threads that read a counter at the same time write back the same
// value, and all but one of their events are lost. It is measured to show how many.
#include "launch.cuh"

template <class Source, class Counter>
__global__ void racy_global(Source source, uint32_t counters, Counter *totals)
{
    // Without volatile the compiler may fold many increments into one load and one store.
    volatile Counter *counts = totals;
    for_each_key(source, [&](uint32_t key) {
        if (key < counters)
            counts[key] = counts[key] + 1;
    });
}

static int launch(const count_job *job, const count_plan *plan)
{
    return zero_and_count(job, plan, INSTANCE_OF(racy_global));
}

static const short_stream short_streams[] = {{ON_SORTED, 4096, 1 << 24}, {ON_UNSORTED, 1 << 24, 1 << 22}, {}};

extern "C" const strategy strategy_racy_global = {
    .name = "racy_global",
    .family = "racy",
    .summary = "plain ++ in global memory; loses events",
    .exactness = RACY,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = checked<plan_without_memory, &strategy_racy_global>,
    .launch = launch,
    .short_streams = short_streams,
};
