// The lanes of a warp that hold the same key elect one of them to add for all.
//
// Wins over global_atomic when a warp often sees repeats: one counter, a hot key, sorted input. On scattered keys the
// match finds nothing and only costs. Bound by L2 atomics. Exact because each lane is in exactly one group.
#include "countbench/peers.cuh"
#include "families/global.cuh"

template <class Source, class Counter>
__global__ void warp_aggregated(Source source, uint32_t counters, Counter *totals)
{
    for_each_key(source, [&](uint32_t key) {
        uint32_t count = countbench::count_equal_keys(key); // among whichever lanes are here
        if (key < counters && count)
            atomicAdd(&totals[key], Counter(count));
    });
}

static int launch(const count_job *job, const count_plan *plan)
{
    if (job->simulated)
        return zero_and_count(job, plan, simulated_source{*job->generator, job->events}, INSTANCE_OF(warp_aggregated));
    return zero_and_count(job, plan, INSTANCE_OF(warp_aggregated));
}

static const short_stream short_streams[] = {
    {ON_UNSORTED, 1, 1 << 24}, {ON_SORTED, 256, 1 << 24}, GLOBAL_FAMILY_SHORT_STREAMS, {}};

extern "C" const strategy strategy_warp_aggregated = {
    .name = "warp_aggregated",
    .family = "global",
    .summary = "lanes with the same key combine, then make one global atomic",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = true,
    .plan = checked<plan_without_memory, &strategy_warp_aggregated>,
    .launch = launch,
    .short_streams = short_streams,
    .takes = TAKES_SIMULATED,
};
