// The lanes of a warp that hold the same key elect one of them to reserve ranks for all: countbench::append.
//
// Wins over global_atomic when a warp often sees repeats, as in an append to one queue. Bound by L2 atomics. Exact
// because each lane is in exactly one group, but the order differs from launch to launch.
#include "../families/global.cuh"
#include "../routes/rank_arrays.cuh"

using namespace countbench;

constexpr int KEYS = 4; // a thread

template <class Rank>
__global__ void rank_warp_aggregated(rank_arrays arrays, Rank *totals)
{
    uint32_t keys[KEYS];
    Rank ranks[KEYS];
    arrays.load(first_of_thread<KEYS>(), keys);
    for (int i = 0; i < KEYS; i++) {
        ranks[i] = keys[i] < arrays.counters ? append(&totals[keys[i]]) : ~Rank(0);
        __syncwarp(); // append is right without it, but combines only the lanes that arrive together
    }
    arrays.store_as<Rank>(first_of_thread<KEYS>(), ranks);
}

static int launch(const count_job *job, const count_plan *plan)
{
    return zero_and_rank(job, plan, []<class Rank>(Rank *) { return rank_warp_aggregated<Rank>; });
}

static const short_stream short_streams[] = {
    {ON_UNSORTED, 1, 1 << 22}, {ON_SORTED, 4096, 1 << 22}, GLOBAL_FAMILY_SHORT_STREAMS, {}};

extern "C" const strategy strategy_ranks_warp_aggregated = {
    .name = "warp_aggregated",
    .family = "global",
    .summary = "lanes with the same key share one global atomic",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = true,
    .plan = checked<plan_any_order<KEYS>, &strategy_ranks_warp_aggregated>,
    .launch = launch,
    .short_streams = short_streams,
    .takes = TAKES_EVERY_RANKED_JOB,
};
