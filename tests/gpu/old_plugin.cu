// A plug-in that is compiled for sm_75, where await_earlier_kernel does nothing. Its second kernel must therefore not
// start beside the first, whatever the program was compiled for.
#include "block.cuh"
#include "plugin.h"
#include "routes/zeroing.cuh"

using namespace countbench;

template <class Source, class Counter>
__global__ void count_after_zeroing(Source source, uint32_t counters, Counter *totals)
{
    await_earlier_kernel();
    for_each_key(source, [&](uint32_t key) {
        if (key < counters)
            atomicAdd(&totals[key], Counter(1));
    });
}

static const char *plan_small(const count_job *job, count_plan *plan)
{
    return job->events > 1 << 20 ? "is for short streams" : plan_without_memory(job, plan);
}

static int launch(const count_job *job, const count_plan *plan)
{
    return with_job_types(job, [&](auto source, auto *totals) {
        auto kernel = INSTANCE_OF(count_after_zeroing)(source, totals);
        return can_overlap(kernel, job) ? cudaErrorInvalidPtx
                                        : zero_and_overlap(kernel, job, *plan, source, job->counters, totals);
    });
}

extern "C" const strategy strategy_old_plugin = {
    .name = "old_plugin",
    .family = "global",
    .summary = "global atomics, compiled for sm_75",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = true,
    .plan = checked<plan_small>,
    .launch = launch,
};

COUNTBENCH_PLUGIN(PLUGIN_GPU, &strategy_old_plugin);
