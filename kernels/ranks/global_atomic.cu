// One atomic for each event. What it returns is the rank.
//
// Wins when events are few, or spread thinly over more counters than shared memory holds. Bound by L2, which serialises
// the atomics on one cache line. Exact because every update is atomic, but the order differs from launch to launch.
#include "../families/global.cuh"
#include "../routes/rank_arrays.cuh"

using namespace countbench;

constexpr int KEYS = 4; // a thread

template <class Rank>
__global__ void rank_global_atomic(rank_arrays arrays, Rank *totals)
{
    uint32_t keys[KEYS];
    Rank ranks[KEYS];
    arrays.load(first_of_thread<KEYS>(), keys);
    for (int i = 0; i < KEYS; i++)
        ranks[i] = keys[i] < arrays.counters ? atomicAdd(&totals[keys[i]], Rank(1)) : ~Rank(0);
    arrays.store_as<Rank>(first_of_thread<KEYS>(), ranks);
}

static int launch(const count_job *job, const count_plan *plan)
{
    return zero_and_rank(job, plan, []<class Rank>(Rank *) { return rank_global_atomic<Rank>; });
}

static const short_stream short_streams[] = {{ON_UNSORTED, 32, 1 << 20},
                                             {ON_HOT, COUNTERS_MAX, 1 << 20},
                                             {ON_SORTED, 4096, 1 << 22},
                                             GLOBAL_FAMILY_SHORT_STREAMS,
                                             {}};

extern "C" const strategy strategy_ranks_global_atomic = {
    .name = "global_atomic",
    .family = "global",
    .summary = "one atomic an event, which returns its rank",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = true,
    .plan = checked<plan_any_order<KEYS>, &strategy_ranks_global_atomic>,
    .launch = launch,
    .short_streams = short_streams,
    .takes = TAKES_EVERY_RANKED_JOB,
};
