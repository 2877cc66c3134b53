// Each block ranks a tile with atomics in shared memory, and then reserves each key's ranks with one global atomic:
// countbench::block_ranker.
//
// Wins wherever any order will do and a tile has several events for each counter. Bound by memory. Exact because no two
// tiles reserve the same ranks, but their order differs from launch to launch.
#include "../routes/rank_arrays.cuh"

using namespace countbench;

constexpr int BLOCK = 512, KEYS = 16; // a thread

template <class Rank>
__global__ void __launch_bounds__(BLOCK, 2) rank_tile_reserve(rank_arrays arrays, Rank *totals)
{
    uint32_t keys[KEYS];
    Rank ranks[KEYS];
    arrays.load(first_of_thread<KEYS>(), keys);
    block_ranker(totals, arrays.counters, shared_words()).rank(keys, ranks);
    arrays.store_as<Rank>(first_of_thread<KEYS>(), ranks);
}

static const char *plan_tiles(const count_job *job, count_plan *plan)
{
    *plan = tile_shape(job, BLOCK, KEYS, block_ranker_bytes(job));
    if (plan->shared_bytes > job->device.shared_bytes_per_block)
        return "the counters do not fit in shared memory";
    return unless_stable(job);
}

static int launch(const count_job *job, const count_plan *plan)
{
    return zero_and_rank(job, plan, []<class Rank>(Rank *) { return rank_tile_reserve<Rank>; });
}

extern "C" const strategy strategy_ranks_tile_reserve = {
    .name = "tile_reserve",
    .family = "shared",
    .summary = "a tile ranks itself in shared memory, and reserves with one global atomic a counter",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = true,
    .plan = checked<plan_tiles, &strategy_ranks_tile_reserve>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_EVERY_RANKED_JOB,
};
