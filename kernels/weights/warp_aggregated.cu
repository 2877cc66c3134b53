// The lanes of a warp that hold the same key add up their weights, and the lowest of them adds that to the total.
//
// Wins over global_atomic when a warp often sees repeats. Bound by L2 atomics. Integer sums are exact. A float sum is
// rounded to double at each event, in any order.
#include "../countbench/peers.cuh"
#include "../families/global.cuh"
#include "pairs.cuh"

template <class Source, class Total>
__global__ void __launch_bounds__(BLOCK_MAX)
    sum_by_warp(const __grid_constant__ Source source, uint32_t counters, Total *totals)
{
    for_each_pair(source, [&](uint32_t key, auto weight) {
        Total sum = weight;
        if (key < counters && countbench::sum_equal_keys(key, sum)) // among whichever lanes are here
            atomicAdd(&totals[key], sum);
    });
}

static int launch(const count_job *job, const count_plan *plan)
{
    return zero_and_sum<true>(job, plan, INSTANCE_OF(sum_by_warp));
}

static const short_stream short_streams[] = {
    {ON_UNSORTED, 1, 1 << 24}, {ON_SORTED, 256, 1 << 24}, GLOBAL_FAMILY_SHORT_STREAMS, {}};

extern "C" const strategy strategy_weighted_warp_aggregated = {
    .name = "warp_aggregated",
    .family = "global",
    .summary = "lanes with the same key add up their weights, then make one global atomic",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = true,
    .plan = checked<plan_without_memory, &strategy_weighted_warp_aggregated>,
    .launch = launch,
    .short_streams = short_streams,
    .takes = TAKES_ANY_PAIRS | TAKES_SIMULATED,
};
