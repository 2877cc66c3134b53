// One 64-bit atomic for each event, on the only copy of the totals. This is what index_add_ does.
//
// Wins when events are few or spread thinly. Bound by L2, which serialises the atomics on one cache line, and by DRAM
// once the totals outgrow L2. Integer sums are exact. A float sum is rounded to double at each event, in any order.
#include "../families/global.cuh"
#include "pairs.cuh"

template <class Source, class Total>
__global__ void __launch_bounds__(BLOCK_MAX)
    sum_globally(const __grid_constant__ Source source, uint32_t counters, Total *totals)
{
    for_each_pair(source, [&](uint32_t key, auto weight) {
        if (key < counters)
            atomicAdd(&totals[key], Total(weight));
    });
}

static int launch(const count_job *job, const count_plan *plan)
{
    return zero_and_sum<true>(job, plan, INSTANCE_OF(sum_globally));
}

// Uniform keys on many counters are timed for longer than the family's, since there `auto` is close.
static const short_stream short_streams[] = {
    {ON_UNSORTED, 1, 1 << 20},      {ON_HOT, 1 << 20, 1 << 20},  {ON_SORTED, 256, 1 << 21},
    {ON_SORTED, 4096, 1 << 24},     {ON_UNIFORM, 256, 1 << 19},  {ON_UNIFORM, 4096, 1 << 22},
    {ON_UNIFORM, 1 << 18, 1 << 25}, GLOBAL_FAMILY_SHORT_STREAMS, {}};

extern "C" const strategy strategy_weighted_global_atomic = {
    .name = "global_atomic",
    .family = "global",
    .summary = "one 64-bit atomic an event on one copy of the totals",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = true,
    .plan = checked<plan_without_memory, &strategy_weighted_global_atomic>,
    .launch = launch,
    .short_streams = short_streams,
    .takes = TAKES_ANY_PAIRS | TAKES_SIMULATED,
};
