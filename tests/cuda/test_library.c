/* What libcountbench refuses, and how it cuts a job into pieces. It needs no GPU; tests/gpu/library.c counts. */
#include "tests/support/support.h"

#include "lib/internal.h"

/* The checks come before the device is asked anything, so these never reach one. */
static uint64_t keys[100], totals[10];

static const struct countbench_job good = {.size = sizeof good,
                                           .keys = keys,
                                           .key_type = COUNTBENCH_I64,
                                           .events = LENGTH(keys),
                                           .totals = totals,
                                           .total_type = COUNTBENCH_U32,
                                           .counters = LENGTH(totals)};

static const struct countbench_dimension column = {.values = keys, .type = COUNTBENCH_I32, .counters = 3, .stride = 2};

#define ASSERT_REFUSED(words, ...)                                                                                     \
    do {                                                                                                               \
        struct countbench_job job = good;                                                                              \
        __VA_ARGS__;                                                                                                   \
        assert_int_equal(countbench_count(&job), COUNTBENCH_INVALID);                                                  \
        assert_has(countbench_message(), words);                                                                       \
    } while (0)

TEST(a_job_that_contradicts_itself_or_a_limit_is_refused)
{
    ASSERT_REFUSED("1 to 2^30 counters", job.counters = 0);
    ASSERT_REFUSED("1 to 2^30 counters", job.counters = UINT32_MAX);
    ASSERT_REFUSED("1 to 2^30 counters", job.counters = (UINT64_C(1) << 32) + 1);
    ASSERT_REFUSED("use u64 totals", job.events = UINT64_C(1) << 33);
    ASSERT_REFUSED("2^48 events", job.events = UINT64_MAX);
    ASSERT_REFUSED("job.key_type", job.key_type = COUNTBENCH_NONE);
    ASSERT_REFUSED("job.key_type", job.key_type = 99);
    ASSERT_REFUSED("job.total_type", job.total_type = COUNTBENCH_U8);
    ASSERT_REFUSED("job.weight_type", job.weight_type = 99);
    ASSERT_REFUSED("job.flags", job.flags = 64);
    ASSERT_REFUSED("need u64 totals", job.weight_type = COUNTBENCH_U32);
    ASSERT_REFUSED("need f64 totals", job.weight_type = COUNTBENCH_F32);
    ASSERT_REFUSED("need f64 totals", job.total_type = COUNTBENCH_F64);
    ASSERT_REFUSED("two finite floats", job.high = -10);
    ASSERT_REFUSED("edge_type must be", job.edges = keys);
    ASSERT_REFUSED("or `edges`", job.edges = keys, job.edge_type = COUNTBENCH_F64, job.high = 1);
    ASSERT_REFUSED("the same number of events", job.rows = 3);
    ASSERT_REFUSED("1 to 2^30 counters", job.rows = 100, job.counters = 1 << 24);
    ASSERT_REFUSED("job.rank_order", job.rank_order = 3);
    ASSERT_REFUSED("ranks are for integer keys", job.rank_order = COUNTBENCH_RANKS_ANY, job.rows = 2);
    ASSERT_REFUSED("leave the job's 0", job.dimensions[0] = column);
    ASSERT_REFUSED("the product", job.keys = NULL, job.key_type = 0, job.dimensions[0] = column);
    ASSERT_REFUSED("above its `last`", job.dimensions[0] = column, job.dimensions[0].type = COUNTBENCH_I64,
                   job.dimensions[0].high = 1, job.dimensions[0].flags = COUNTBENCH_EXACT_ENDS,
                   job.dimensions[0].last = UINT64_MAX);
    ASSERT_REFUSED("shorter than a row", job.rows = 2, job.weight_type = COUNTBENCH_U32, job.weight_row_stride = 49);
    ASSERT_REFUSED("two finite floats", job.key_type = COUNTBENCH_F32);
    ASSERT_REFUSED("two finite floats", job.key_type = COUNTBENCH_F32, job.high = NAN);
    ASSERT_REFUSED("narrower", job.key_type = COUNTBENCH_F32, job.low = 1e7, job.high = 1e7 + 2);
    assert_int_equal(countbench_count(NULL), COUNTBENCH_INVALID);
    assert_int_equal(countbench_scratch_bytes(&good, NULL), COUNTBENCH_INVALID);
}

TEST(arrays_that_are_missing_misaligned_or_overlapping_are_refused)
{
    ASSERT_REFUSED("the keys is NULL", job.keys = NULL);
    ASSERT_REFUSED("the totals is NULL", job.totals = NULL);
    ASSERT_REFUSED("the scratch is NULL", job.scratch_bytes = 1);
    ASSERT_REFUSED("the weights is NULL", job.weight_type = COUNTBENCH_U32, job.total_type = COUNTBENCH_U64);
    ASSERT_REFUSED("without job.weight_type", job.weights = keys);
    ASSERT_REFUSED("the keys are not aligned", job.keys = (char *)keys + 4);
    ASSERT_REFUSED("the totals are not aligned", job.totals = (char *)totals + 2);
    ASSERT_REFUSED("the totals and the keys overlap", job.totals = &keys[99]);
    ASSERT_REFUSED("the totals and the scratch overlap", job.scratch = &totals[4], job.scratch_bytes = 1);
    ASSERT_REFUSED("the edges is NULL", job.edge_type = COUNTBENCH_F64);
    ASSERT_REFUSED("the totals and the edges overlap", job.edge_type = COUNTBENCH_F64, job.edges = &totals[4]);
    ASSERT_REFUSED("the keys and the edges_out overlap", job.high = 1, job.edges_out = keys);
    ASSERT_REFUSED("edges_out is for even bins", job.edges_out = keys);
    ASSERT_REFUSED("the ranks is NULL", job.rank_order = COUNTBENCH_RANKS_ANY);
    ASSERT_REFUSED("without job.rank_order", job.ranks = keys);
    ASSERT_REFUSED("the ranks and the keys overlap", job.rank_order = COUNTBENCH_RANKS_ANY, job.ranks = keys);
    ASSERT_REFUSED("the totals and the keys overlap", job.events = job.rows = 2, job.row_stride = 99,
                   job.totals = &keys[50]);
    ASSERT_REFUSED("more memory than there is", job.rows = 5, job.row_stride = UINT64_C(1) << 62);
    ASSERT_REFUSED("values of dimension 1 is NULL", job.keys = NULL, job.counters = job.key_type = 0,
                   job.dimensions[0] = job.dimensions[1] = column, job.dimensions[1].values = NULL);
}

TEST(zeroes_stand_for_arrays_without_gaps_and_one_such_dimension_is_plain_keys)
{
    struct count_job read;
    struct countbench_job job = {.size = sizeof job, .events = 100, .rows = 4, .total_type = COUNTBENCH_I64};
    job.dimensions[0] = job.dimensions[1] = column;
    assert_int_equal(library_read_job(&job, &read, &(struct edge_outputs){0}), COUNTBENCH_OK);
    assert_int_equal(read.dimension_count, 2);
    assert_int_equal(read.counters, 9);
    assert_int_equal(read.dimensions[1].row_stride, 50);

    job.dimensions[0].stride = 0;
    job.dimensions[1] = (struct countbench_dimension){0};
    assert_int_equal(library_read_job(&job, &read, &(struct edge_outputs){0}), COUNTBENCH_OK);
    assert_int_equal(read.dimension_count, 0);
    assert_int_equal(read.key_type, KEY_I32);
    assert_ptr_equal(read.typed_keys, keys);
}

TEST(a_caller_with_a_longer_job_is_served_unless_it_uses_the_new_fields)
{
    struct {
        struct countbench_job job;
        uint64_t newer;
    } grown = {good, 0};
    struct count_job read;
    grown.job.size = sizeof grown;
    assert_int_equal(library_read_job(&grown.job, &read, &(struct edge_outputs){0}), COUNTBENCH_OK);
    assert_int_equal(read.events, good.events);
    grown.newer = 1;
    assert_int_equal(library_read_job(&grown.job, &read, &(struct edge_outputs){0}), COUNTBENCH_INVALID);
    assert_has(countbench_message(), "newer than libcountbench");
    ASSERT_REFUSED("job.size is 0", job.size = 0);
}

TEST(exact_sums_are_refused_without_all_their_scratch)
{
    const struct device_limits h100 = {90, 132, 0, 0, 2048, 227 << 10, 228 << 10, 50 << 20};
    static char scratch[1024];
    static float reals[LENGTH(keys)];
    struct countbench_job job = good;
    job.weights = reals;
    job.weight_type = COUNTBENCH_F32;
    job.total_type = COUNTBENCH_F64;
    job.flags = COUNTBENCH_REPRODUCIBLE;
    assert_int_equal(library_count(&job, &h100), COUNTBENCH_INVALID);
    assert_has(countbench_message(), "job.scratch_bytes is 0, and COUNTBENCH_REPRODUCIBLE needs all ");

    size_t needed = strtoul(strstr(countbench_message(), "all ") + strlen("all "), NULL, 10);
    assert_in_range(needed, 256, sizeof scratch);
    job.scratch = scratch;
    job.scratch_bytes = needed - 256;
    assert_int_equal(library_count(&job, &h100), COUNTBENCH_INVALID);
    assert_has(countbench_message(), "COUNTBENCH_REPRODUCIBLE needs all ");
}

TEST(the_released_plan_refuses_the_same_jobs)
{
    const struct count_job jobs[] = {{.events = 9, .counters = 0},
                                     {.events = 9, .counters = UINT32_MAX},
                                     {.events = UINT64_C(1) << 33, .counters = 9},
                                     {.events = 9, .counters = 9, .block = 100}};
    for (size_t i = 0; i < LENGTH(jobs); i++)
        assert_non_null(strategy_auto.plan(&jobs[i], &(struct count_plan){0}));
}

/* A strategy that wants a byte of scratch for each key, from WANTING_MIN keys on, and notes what it is given. */
enum { WANTING_MIN = 8 };
static struct label launched;
static uint32_t weights[LENGTH(keys)];

static const char *plan_a_byte_each(const struct count_job *job, struct count_plan *plan)
{
    plan->scratch_bytes = job->events >= WANTING_MIN ? job->events : 0;
    return NULL;
}

/* As first event:last event@first total. Every array must have moved on as far as the keys. */
static int note_launch(const struct count_job *job, __attribute__((unused)) const struct count_plan *plan)
{
    struct dimension of = job_dimension(job, job_dimension_count(job) - 1);
    int first = (int)((const uint64_t *)of.values - keys);
    assert_ptr_equal(job->weight_type ? job->weights : job->ranks, weights + first);
    TEXT_JOIN(launched.text, " ", "%s%d:%d@%d%s", job->accumulate ? "+" : "", first, first + (int)job->events,
              (int)((uint32_t *)job->totals - (uint32_t *)totals), job->scratch ? "" : "bare");
    return 0;
}

static const char *pieces_of(struct count_job job, size_t scratch_bytes)
{
    struct strategy noting = {.plan = plan_a_byte_each, .launch = note_launch};
    job.typed_keys = keys;
    job.key_type = KEY_I64;
    job.counters = 2;
    job.totals = job.scratch = totals;
    job.weights = job.ranks = weights;
    launched = (struct label){""};
    assert_int_equal(library_queue_pieces(&noting, &job, scratch_bytes), COUNTBENCH_OK);
    return launched.text;
}

TEST(with_less_scratch_it_works_in_pieces_and_with_too_little_without_any)
{
    const struct count_job job = {.events = 99, .weight_type = WEIGHTS_U32};
    assert_string_equal(pieces_of(job, 99), "0:99@0");
    assert_string_equal(pieces_of(job, 98), "0:50@0 +50:99@0");
    assert_string_equal(pieces_of(job, 40), "0:25@0 +25:62@0 +62:99@0");
    assert_string_equal(pieces_of(job, WANTING_MIN - 1), "0:99@0bare");
}

TEST(pieces_are_whole_rows_and_skip_the_gaps_between_them)
{
    struct count_job job = {.events = 90, .rows = 3, .weight_type = WEIGHTS_U32};
    assert_string_equal(pieces_of(job, 89), "0:60@0 60:90@4");
    assert_string_equal(pieces_of(job, 29), "0:90@0bare");
    job.weight_row_gap = 3;
    job.dimension_count = 2;
    job.dimensions[1] = (struct dimension){keys, 1, 33, KEY_I64};
    assert_string_equal(pieces_of(job, 30), "0:30@0 33:63@2 66:96@4");
}

TEST(ranks_go_on_from_piece_to_piece)
{
    assert_string_equal(pieces_of((struct count_job){.events = 24, .rank_order = RANKS_ANY}, 12), "0:12@0 +12:24@0");
}

static void assert_refused(enum countbench_status status, const char *words)
{
    assert_int_equal(status, COUNTBENCH_INVALID);
    assert_has(countbench_message(), words);
}

TEST(the_calls_around_a_count_check_their_arrays)
{
    const struct countbench_array wide = {keys, 10, COUNTBENCH_I64}, narrow = {keys, 10, COUNTBENCH_F32},
                                  edges = {totals, 4, COUNTBENCH_F64};
    struct countbench_extent extent;
    assert_refused(countbench_convert(wide, edges, 0, NULL), "the same size");
    assert_refused(countbench_convert(narrow, wide, 0, NULL), "only from integers");
    assert_refused(countbench_convert(wide, narrow, 0, NULL), "overlap");
    assert_refused(countbench_convert(wide, wide, COUNTBENCH_REPRODUCIBLE, NULL), "flags");
    assert_refused(countbench_find_extents(wide, 1, &extent, 0, 0, NULL), "1 to 65535 parts");
    assert_refused(countbench_find_extents(wide, 1, NULL, 1, 0, NULL), "the parts is NULL");
    assert_refused(countbench_check_edges((struct countbench_array){keys, 2, 99}, NULL, 0, NULL), "countbench_type");
    assert_refused(countbench_density(wide, &edges, 1, (double *)keys, NULL, 0, NULL), "whole rows");
    assert_refused(countbench_density(wide, &edges, 5, (double *)keys, NULL, 0, NULL), "1 to 4 dimensions");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_that_contradicts_itself_or_a_limit_is_refused),
        cmocka_unit_test(arrays_that_are_missing_misaligned_or_overlapping_are_refused),
        cmocka_unit_test(a_caller_with_a_longer_job_is_served_unless_it_uses_the_new_fields),
        cmocka_unit_test(exact_sums_are_refused_without_all_their_scratch),
        cmocka_unit_test(the_released_plan_refuses_the_same_jobs),
        cmocka_unit_test(with_less_scratch_it_works_in_pieces_and_with_too_little_without_any),
        cmocka_unit_test(pieces_are_whole_rows_and_skip_the_gaps_between_them),
        cmocka_unit_test(ranks_go_on_from_piece_to_piece),
        cmocka_unit_test(the_calls_around_a_count_check_their_arrays),
        cmocka_unit_test(zeroes_stand_for_arrays_without_gaps_and_one_such_dimension_is_plain_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
