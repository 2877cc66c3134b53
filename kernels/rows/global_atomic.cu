// One atomic for each event, on the only copy of every row's totals. This is what scatter_add_ does.
//
// Wins when a row has far fewer events than counters, and they seldom repeat. Bound by L2, which serialises the atomics
// on one cache line. Exact because every update is atomic; a float sum is rounded to double at each event.
#include "../routes/row_readers.cuh"

using namespace countbench;

constexpr int BATCH = 4;

template <class Reader, class Weight>
__global__ void __launch_bounds__(BLOCK_MAX)
    count_rows_globally(const __grid_constant__ Reader reader, row_weights weights, row_tiling tiling,
                        row_totals totals)
{
    assume_one_dimension();
    row_tile tile(tiling);
    row_share share = tile.share<BATCH>(threadIdx.x);
    u64 bits[BATCH];
    weights.load<Weight>(bits, tile, share);
    reader.read(tile, share, [&]<int N>(const uint32_t(&keys)[N]) {
        FOR_BATCH(k) totals.add(tile.total(share, keys[k]), weights.amount<Weight>(bits[k]));
    });
}

static const char *plan_tiles(const count_job *job, count_plan *plan)
{
    plan->block = job->block ? job->block : 256;
    row_tiling tiling = tiles_of_one_share(job, plan->block, BATCH);
    plan->blocks = tiling.tiles();
    return job->threads ? "has a thread for every four events" : unless_too_many(tiling);
}

static int launch(const count_job *job, const count_plan *plan)
{
    RETURN_IF_ERROR(zero_totals(job));
    return with_row_weight(job, [&]<class Weight>(Weight) {
        auto count_with = [&]<class Reader>(const Reader &reader) {
            return launch_kernel(count_rows_globally<Reader, Weight>, job, *plan, reader, row_weights(job),
                                 tiles_of_one_share(job, plan->block, BATCH), row_totals(job));
        };
        return holds_ids(job) ? count_with(id_rows<BATCH>(job)) : count_with(decoded_rows<BATCH>(job));
    });
}

extern "C" const strategy strategy_rows_global_atomic = {
    .name = "global_atomic",
    .family = "global",
    .summary = "one atomic an event on one copy of each row's counters",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = checked<plan_tiles, &strategy_rows_global_atomic>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ANY_ROWS,
};
