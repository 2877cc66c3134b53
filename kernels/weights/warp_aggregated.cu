// The lanes of a warp that hold the same key add up their weights, and the lowest of them adds that to the total.
//
// Wins over global_atomic when a warp often sees repeats. Bound by L2 atomics. Integer sums are exact. A float sum is
// rounded to double at each event, in any order.
#include "../families/global.cuh"
#include "pairs.cuh"

// The lowest of the lanes in `peers` gets the sum of their values. Each round, every second one that is left hands its
// value down, so there are at most five rounds, and none if no two lanes are peers.
template <class Value>
__device__ __forceinline__ Value sum_over_peers(uint32_t peers, Value value)
{
    uint32_t lane = threadIdx.x % WARP, rank = __popc(peers & ((1u << lane) - 1)), above = peers & ~1u << lane;
    for (; __any_sync(ALL_LANES, above); rank /= 2) {
        Value handed = __shfl_sync(ALL_LANES, value, __ffs(above) - 1);
        if (above)
            value += handed;
        above &= ~__ballot_sync(ALL_LANES, rank % 2);
    }
    return value;
}

template <class Source, class Total>
__global__ void __launch_bounds__(BLOCK_MAX) sum_by_warp(Source source, uint32_t counters, Total *totals)
{
    uint32_t lower_lanes = (1u << threadIdx.x % WARP) - 1;
    pair_reader(source).for_each_pair([&](uint32_t key, uint32_t weight) {
        if (!__any_sync(ALL_LANES, key < counters))
            return;
        uint32_t peers = __match_any_sync(ALL_LANES, key);
        Total sum = sum_over_peers(key < counters ? peers : 0, weight_as<Total>(weight));
        if (key < counters && !(peers & lower_lanes))
            atomicAdd(&totals[key], sum);
    });
}

static int launch(const count_job *job, const count_plan *plan)
{
    return zero_and_sum(job, plan, INSTANCE_OF(sum_by_warp));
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
    .takes = TAKES_ANY_PAIRS,
};
