// One global atomic for each run of equal keys; run_length.cuh has the code.
//
// Wins on sorted or clustered keys over many counters, where it is bound by reading them. On scattered keys it is
// global_atomic with extra work.
#include "global_family.cuh"
#include "run_length.cuh"

template <class Source, class Counter>
__global__ void __launch_bounds__(BLOCK_MAX) run_length(Source source, uint32_t counters, Counter *totals)
{
    count_runs(source, counters, totals);
}

static int launch(const count_job *job, const count_plan *plan)
{
    return zero_and_count(job, plan, INSTANCE_OF(run_length));
}

// It is for counters that do not fit in shared memory.
static const short_stream short_streams[] = {{ON_UNSORTED | ON_SORTED, 4096, 0}, GLOBAL_FAMILY_SHORT_STREAMS, {}};

extern "C" const strategy strategy_run_length = {
    .name = "run_length",
    .family = "global",
    .summary = "one global atomic for each run of equal keys",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = true,
    .plan = checked<plan_without_memory, &strategy_run_length>,
    .launch = launch,
    .short_streams = short_streams,
};
