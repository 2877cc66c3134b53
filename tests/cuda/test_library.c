/* What libcountbench refuses, and how it cuts a job into pieces. It needs no GPU; tests/gpu/library.c counts. */
#include "tests/support/support.h"

#include "lib/internal.h"

extern const struct strategy strategy_auto;

/* The checks come before the device is asked anything, so these never reach one. */
static uint64_t keys[100], totals[10];

static const struct countbench_job good = {.size = sizeof good,
                                           .keys = keys,
                                           .key_type = COUNTBENCH_I64,
                                           .events = LENGTH(keys),
                                           .totals = totals,
                                           .total_type = COUNTBENCH_U32,
                                           .counters = LENGTH(totals)};

#define ASSERT_REFUSED(words, ...)                                                                                     \
    do {                                                                                                               \
        struct countbench_job job = good;                                                                              \
        __VA_ARGS__;                                                                                                   \
        assert_int_equal(countbench_count(&job), COUNTBENCH_INVALID);                                                  \
        assert_has(countbench_message(), words);                                                                       \
    } while (0)

TEST(a_job_that_contradicts_itself_or_a_limit_is_refused)
{
    ASSERT_REFUSED("1 to 2^26 counters", job.counters = 0);
    ASSERT_REFUSED("1 to 2^26 counters", job.counters = UINT32_MAX);
    ASSERT_REFUSED("1 to 2^26 counters", job.counters = (UINT64_C(1) << 32) + 1);
    ASSERT_REFUSED("use u64 totals", job.events = UINT64_C(1) << 33);
    ASSERT_REFUSED("2^48 events", job.events = UINT64_MAX);
    ASSERT_REFUSED("job.key_type", job.key_type = COUNTBENCH_NONE);
    ASSERT_REFUSED("job.key_type", job.key_type = COUNTBENCH_F64);
    ASSERT_REFUSED("job.total_type", job.total_type = COUNTBENCH_I64);
    ASSERT_REFUSED("job.weight_type", job.weight_type = 99);
    ASSERT_REFUSED("job.flags", job.flags = 8);
    ASSERT_REFUSED("need u64 totals", job.weight_type = COUNTBENCH_U32);
    ASSERT_REFUSED("need f64 totals", job.weight_type = COUNTBENCH_F32);
    ASSERT_REFUSED("need f64 totals", job.total_type = COUNTBENCH_F64);
    ASSERT_REFUSED("for f32 keys", job.high = 10);
    ASSERT_REFUSED("two finite floats", job.key_type = COUNTBENCH_F32);
    ASSERT_REFUSED("two finite floats", job.key_type = COUNTBENCH_F32, job.high = NAN);
    ASSERT_REFUSED("narrower", job.key_type = COUNTBENCH_F32, job.low = 1e7, job.high = 1e7 + 2);
    assert_int_equal(countbench_count(NULL), COUNTBENCH_INVALID);
    assert_int_equal(countbench_scratch_bytes(&good, NULL), COUNTBENCH_INVALID);
}

TEST(arrays_that_are_missing_misaligned_or_overlapping_are_refused)
{
    ASSERT_REFUSED("job.keys is NULL", job.keys = NULL);
    ASSERT_REFUSED("job.totals is NULL", job.totals = NULL);
    ASSERT_REFUSED("job.scratch is NULL", job.scratch_bytes = 1);
    ASSERT_REFUSED("job.weights is NULL", job.weight_type = COUNTBENCH_U32, job.total_type = COUNTBENCH_U64);
    ASSERT_REFUSED("without job.weight_type", job.weights = keys);
    ASSERT_REFUSED("job.keys is not aligned", job.keys = (char *)keys + 4);
    ASSERT_REFUSED("job.totals is not aligned", job.totals = (char *)totals + 2);
    ASSERT_REFUSED("the totals and the keys overlap", job.totals = &keys[99]);
    ASSERT_REFUSED("the totals and the scratch overlap", job.scratch = &totals[4], job.scratch_bytes = 1);
}

TEST(a_caller_with_a_longer_job_is_served_unless_it_uses_the_new_fields)
{
    struct {
        struct countbench_job job;
        uint64_t newer;
    } grown = {good, 0};
    struct count_job read;
    grown.job.size = sizeof grown;
    assert_int_equal(library_read_job(&grown.job, &read), COUNTBENCH_OK);
    assert_int_equal(read.events, good.events);
    grown.newer = 1;
    assert_int_equal(library_read_job(&grown.job, &read), COUNTBENCH_INVALID);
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
    assert_int_equal(library_count(&job, &(struct count_job){.device = h100}), COUNTBENCH_INVALID);
    assert_has(countbench_message(), "job.scratch_bytes is 0, and COUNTBENCH_REPRODUCIBLE needs all ");

    size_t needed = strtoul(strstr(countbench_message(), "all ") + strlen("all "), NULL, 10);
    assert_in_range(needed, 1, sizeof scratch);
    job.scratch = scratch;
    job.scratch_bytes = needed - 1;
    assert_int_equal(library_count(&job, &(struct count_job){.device = h100}), COUNTBENCH_INVALID);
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

static int note_launch(const struct count_job *job, __attribute__((unused)) const struct count_plan *plan)
{
    int first = (int)((const uint64_t *)job->typed_keys - keys);
    assert_ptr_equal(job->weights, weights + first);
    TEXT_JOIN(launched.text, " ", "%s%d:%d%s", job->accumulate ? "+" : "", first, first + (int)job->events,
              job->scratch ? "" : "bare");
    return 0;
}

static const char *pieces_with(size_t scratch_bytes)
{
    struct strategy noting = {.plan = plan_a_byte_each, .launch = note_launch};
    struct count_job job = {.typed_keys = keys,
                            .key_type = KEY_I64,
                            .events = 99,
                            .weights = weights,
                            .weight_type = WEIGHTS_U32,
                            .scratch = totals};
    launched = (struct label){""};
    assert_int_equal(library_queue_pieces(&noting, &job, scratch_bytes), COUNTBENCH_OK);
    return launched.text;
}

TEST(with_less_scratch_it_works_in_pieces_and_with_too_little_without_any)
{
    assert_string_equal(pieces_with(99), "0:99");
    assert_string_equal(pieces_with(98), "0:50 +50:99");
    assert_string_equal(pieces_with(40), "0:25 +25:62 +62:99");
    assert_string_equal(pieces_with(WANTING_MIN - 1), "0:99bare");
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
