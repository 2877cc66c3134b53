// One atomic for each event, on the only copy of the counters.
//
// Wins when events are few, or spread so thinly that private copies would cost more to zero and merge than they save.
// Bound by L2, which serialises the atomics on one cache line. Exact because every update is atomic.
//
// The address depends on a key that the compiler cannot see through. Given an address that it can prove uniform, nvcc
// issues one atomic a warp, and a benchmark of that is 32 times too kind.
#include "families/global.cuh"

template <class Source, class Counter>
__global__ void global_atomic(Source source, uint32_t counters, Counter *totals)
{
    for_each_key(source, [&](uint32_t key) {
        if (key < counters)
            atomicAdd(&totals[key], Counter(1));
    });
}

static int launch(const count_job *job, const count_plan *plan)
{
    auto pick = INSTANCE_OF(global_atomic);
    return with_any_source(job, [&](auto source) { return zero_and_count(job, plan, source, pick); });
}

static const short_stream short_streams[] = {{ON_UNSORTED, 1, 1 << 20},   {ON_HOT, 1 << 20, 1 << 20},
                                             {ON_SORTED, 256, 1 << 21},   {ON_SORTED, 4096, 1 << 24},
                                             GLOBAL_FAMILY_SHORT_STREAMS, {}};

extern "C" const strategy strategy_global_atomic = {
    .name = "global_atomic",
    .family = "global",
    .summary = "one atomic an event on one copy of the counters",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = true,
    .plan = checked<plan_without_memory, &strategy_global_atomic>,
    .launch = launch,
    .short_streams = short_streams,
    .takes = TAKES_KEY_TYPES | TAKES_ACCUMULATE | TAKES_SIMULATED | TAKES_ANY_VALUES | TAKES_DIMENSIONS,
};
