// Frequent keys in shared memory, the rest in global memory; shared_cache.cuh has the code.
//
// Wins on skewed keys over any number of counters when events are too few to pay for partitioning them. Bound by the
// global atomics of the keys that miss.
#include "shared_cache.cuh"

template <class Source, class Counter>
__global__ void __launch_bounds__(BLOCK_MAX)
    shared_cache(Source source, uint32_t counters, uint32_t slots, Counter *totals)
{
    cache_count(source, counters, slots, totals);
}

static int launch(const count_job *job, const count_plan *plan)
{
    RETURN_IF_ERROR(zero_totals(job));
    return with_job_types(job, [&]<class Source, class Counter>(Source source, Counter *totals) {
        return launch_kernel(shared_cache<Source, Counter>, job, *plan, source, job->counters,
                             uint32_t(plan->shared_bytes / CACHE_SLOT_BYTES), totals);
    });
}

// It is for counters that do not fit in shared memory.
static const short_stream short_streams[] = {{ON_UNSORTED | ON_SORTED, 4096, 0}, {}};

extern "C" const strategy strategy_shared_cache = {
    .name = "shared_cache",
    .family = "shared",
    .summary = "frequent keys in a shared-memory cache, the rest in global memory",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = true,
    .plan = checked<plan_cache, &strategy_shared_cache>,
    .launch = launch,
    .short_streams = short_streams,
};
