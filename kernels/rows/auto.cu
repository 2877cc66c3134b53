// The fastest exact count of each row that we know, from the job's shape and the card's limits alone.
//
//   whole_rows   a block holds some rows' counters in shared memory, or a window of one row's, and stores its totals
//   parts        the same, but several blocks share a row's events, and add to totals that were zeroed
//   cached       global atomics behind a small cache, for rows that use few of their counters
//   batched      the same without the cache, where that would only cost time
//   direct       the same with one event for each thread, for short rows and small jobs
//   row_by_row   the `auto` for one row, on each of a few long ones in turn
//
// dispatch/row_choice.cuh chooses, and routes/row_counts.cuh has the kernels. Only row_by_row can use scratch.
#include "../dispatch/row_choice.cuh"

using namespace countbench;

extern "C" const strategy strategy_auto, strategy_weighted_auto;

static const strategy *for_one_row(const count_job *job)
{
    return job->weight_type ? &strategy_weighted_auto : &strategy_auto;
}

static count_job one_row(const count_job *job, uint64_t row)
{
    auto after = [](const void *start, uint64_t bytes) { return reinterpret_cast<void *>(uintptr_t(start) + bytes); };
    count_job one = *job;
    one.rows = one.route = one.weight_row_gap = 0;
    one.events = row_length(job);
    one.totals = after(job->totals, row * totals_bytes(&one));
    one.weights = after(job->weights, row * row_weights(job).row_stride);
    one.dimension_count = job_dimension_count(job);
    for (uint32_t d = 0; d < one.dimension_count; d++) {
        dimension &of = one.dimensions[d] = job_dimension(job, d);
        of.values = after(of.values, row * of.row_stride * key_bytes(of.type));
    }
    if (const dimension &only = one.dimensions[0]; one.dimension_count == 1 && only.stride == 1)
        one.dimension_count = 0, one.typed_keys = only.values, one.key_type = only.type, one.range = only.range;
    return one;
}

// For row_by_row, the plan is that of a row.
static row_choice choose(const count_job *job, bool has_scratch)
{
    row_choice choice = choose_tiles(job, row_route(job->route));
    if (row_choice in_turn = rows_in_turn(job, has_scratch); in_turn.time_ns < choice.time_ns) {
        count_job first = one_row(job, 0);
        if (!for_one_row(job)->plan(&first, &in_turn.layout.shape))
            return in_turn;
    }
    return choice;
}

static const char *plan_route(const count_job *job, count_plan *plan)
{
    row_choice choice = choose(job, true);
    if (choice.layout.route == row_route::NONE)
        return job->route ? "the route that was asked for cannot count this job" : TOO_MANY_TILES;
    *plan = choice.layout.shape;
    plan->route = uint32_t(choice.layout.route);
    return unless_shape_given(job);
}

static int launch_tiles(const count_job *job, const row_layout &layout)
{
    dimension of = job_dimension(job, 0);
    auto in_vectors = [&]<class Key, class Decoder>(Key, Decoder decoder) {
        vector_rows<Key, Decoder> reader = {static_cast<const Key *>(of.values), of.row_stride, decoder};
        return launch_rows(dense_rows_count<decltype(reader), unweighted>, job, layout, reader);
    };
    switch (is_dense(layout.route) ? row_reading_of(job) : row_reading::SINGLY) {
    case row_reading::BYTES:
        return in_vectors(uint8_t(), integer_keys());
    case row_reading::SHORTS:
        return in_vectors(uint16_t(), integer_keys());
    case row_reading::WORDS:
        return in_vectors(uint32_t(), integer_keys());
    case row_reading::LONGS:
        return in_vectors(uint64_t(), integer_keys());
    case row_reading::FLOATS:
        return in_vectors(float(), float_bins(of.range, of.counters));
    case row_reading::SINGLY:
        break;
    }
    return with_row_weight(job, [&]<class Weight>(Weight) {
        return holds_ids(job) ? count_tiles<id_rows, Weight>(job, layout)
                              : count_tiles<decoded_rows, Weight>(job, layout);
    });
}

static int launch(const count_job *job, const count_plan *)
{
    row_layout layout = choose(job, job->scratch).layout;
    if (layout.route != row_route::ROW_BY_ROW)
        return launch_tiles(job, layout);
    for (uint64_t row = 0; row < job_rows(job); row++) {
        count_job one = one_row(job, row);
        RETURN_IF_ERROR(for_one_row(job)->launch(&one, &layout.shape));
    }
    return cudaSuccess;
}

static const char *const routes[] = {ROW_ROUTE_TABLE(ROUTE_NAME) nullptr};

extern "C" const strategy strategy_rows_auto = {
    .name = "auto",
    .family = "auto",
    .summary = "counts tiles of rows in shared memory, or sparse rows behind a cache",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_route, &strategy_rows_auto>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ANY_ROWS,
    .routes = routes,
};
