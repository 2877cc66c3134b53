/* The axis table, and the lists and sweeps that are written in its terms. */
#include "support/support.h"

#include "bench/planning/sweeps.h"
#include "harness/base/number.h"
#include "harness/results/writer.h"

#include <math.h>

TEST(sizes_read_back_in_every_spelling)
{
    uint64_t random = 2;
    for (int round = 0; round < 2000; round++) {
        double whole = (double)(random_next(&random) % 1000000), value;
        int power = round % 37;
        assert_true(number_parse(text_f("%.0f", whole).text, &value) && value == whole);
        assert_true(number_parse(text_f("%.0fe3", whole).text, &value) && value == whole * 1000);
        assert_true(number_parse(text_f("%.0fMiB", whole).text, &value) && value == whole * 1048576);
        assert_true(number_parse(text_f("2^%d", power).text, &value) && value == (double)(1ull << power));
        assert_true(number_parse(text_count(whole).text, &value) && value == whole);
        double round_number = pow(round % 2 ? 10 : 2, round % 2 ? power % 12 : power) + (double)(round % 3 - 1);
        assert_true(number_parse(text_count(round_number).text, &value) && value == round_number);
    }
    const char *bad[] = {"",   "-1",   "+1",     " 1", "nan", "inf", "1e999",
                         "2^", "2^-1", "2^9999", "1x", "1Mi", ".",   "1 000"};
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_false(number_parse(bad[i], &(double){0}));
}

TEST(a_caption_says_what_each_value_is_of)
{
    struct workload workload = workload_default();
    axis_set(&workload, AXIS_COUNTERS, 1e7);
    axis_set(&workload, AXIS_EVENTS, 1 << 28);
    axis_set(&workload, AXIS_COUNTER_TYPE, COUNTER_U64);
    axis_set(&workload, AXIS_KEY_TYPE, KEY_I32);
    axis_set(&workload, AXIS_THREADS, 1e7 + 1);
    assert_string_equal(workload_caption(&workload, 0).text,
                        "uniform, 10^7 counters, 2^28 events, from memory, u64 totals, i32 keys, 10000001 threads");
}

TEST(a_damaged_list_is_refused_or_stays_in_range)
{
    uint64_t random = 3;
    for (int round = 0; round < 5000; round++) {
        char list[64] = "1,2^20,6e4,4K";
        size_t length = strlen(list);
        struct axis_values parsed;
        mutate(list, &length, &random);
        list[length] = '\0';
        if (axis_parse(AXIS_COUNTERS, list, &parsed) != STATUS_OK)
            assert_has(failure_text(), "--counters");
        else
            for (size_t i = 0; i < parsed.count; i++)
                assert_in_range((uint64_t)parsed.values[i], 1, COUNTERS_MAX);
    }
}

TEST(every_sweep_is_well_formed)
{
    for (const struct sweep *const *table = (const struct sweep *const[]){gpu_sweeps, cpu_sweeps, NULL}; *table;
         table++)
        for (const struct sweep *sweep = *table; sweep->name; sweep++)
            for (enum axis axis = 0; axis < AXES; axis++)
                if (sweep->axes[axis])
                    assert_int_equal(axis_parse(axis, sweep->axes[axis], &(struct axis_values){0}), STATUS_OK);
}

TEST(the_headline_grid_is_in_the_default_run_at_full_length)
{
    const double expected[] = {1, 32, 256, 4096, 60000, 262144, 1048576, 16777216};
    struct axis_values counters;
    assert_true(gpu_sweeps[0].efforts & DEFAULT);
    assert_int_equal(axis_parse(AXIS_COUNTERS, gpu_sweeps[0].axes[AXIS_COUNTERS], &counters), STATUS_OK);
    assert_int_equal(counters.count, LENGTH(expected));
    assert_memory_equal(counters.values, expected, sizeof expected);
    assert_int_equal(sweep_default_events(true, DEFAULT, &(struct workload){0}), 268435456);
}

static struct workload random_workload(uint64_t *random)
{
    struct workload workload = workload_default();
    for (enum axis axis = 0; axis < AXES; axis++) {
        const struct axis_row *row = &axis_table[axis];
        uint64_t pick = random_next(random), names = 0;
        while (row->names && row->names[names])
            names++;
        if (!row->column || (!row->always_named && random_next(random) % 2))
            continue;
        if (row->type == FIELD_HASH)
            axis_scan(&workload, axis, text_f("%jx", (uintmax_t)pick).text);
        else
            axis_set(&workload, axis,
                     names              ? (double)(pick % names)
                     : row->step        ? row->step * (double)(1 + pick % (uint64_t)(row->most / row->step))
                     : row->every_digit ? (double)(int64_t)pick / 7e15
                                        : (double)(pick % 1000) / 1000);
    }
    return workload;
}

TEST(every_axis_reaches_the_name_and_the_csv_and_reads_back)
{
    uint64_t random = 11;
    struct bench_case cases[200];
    struct run_writer writer = {0};
    struct run run;
    const struct strategy strategy = {.name = "s", .family = "f"};
    environment_set(&writer.environment, "gpu", "g");
    assert_int_equal(writer_start(&writer, "axes"), STATUS_OK);
    for (struct bench_case *c = cases; c < cases + LENGTH(cases); c++) {
        *c = (struct bench_case){&strategy, .workload = random_workload(&random)};
        c->workload_events = c->workload.stream.events;
        assert_int_equal(writer_add(&writer, c, 1, &(struct outcome){.time_ns = 1}), STATUS_OK);
    }
    /* The names must not help: without them only the columns are left to go by. */
    shell(0,
          "awk -F, -v OFS=, 'NR > 1 {$1 = NR - 2; $4 = \"\"} 1' axes/*/*/measurements.csv >m && mv m axes/*/*/meas*");
    load_only_run("axes", &run);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const struct workload *read = &run_find(&run, text_f("%zu", i).text)->workload;
        assert_int_equal(workload_order(read, &cases[i].workload, 0), 0);
        assert_string_equal(workload_name(read).text, workload_name(&cases[i].workload).text);
    }
    run_free(&run);
    environment_free(&writer.environment);
}

TEST(workloads_that_differ_on_any_one_axis_are_told_apart)
{
    for (enum axis axis = 0; axis < AXES; axis++) {
        struct workload plain = workload_default(), other = plain;
        axis_set(&other, axis, !axis_table[axis].otherwise);
        assert_int_not_equal(workload_order(&plain, &other, 0), 0);
        assert_int_equal(workload_order(&plain, &other, AXIS_BIT(axis)), 0);
        assert_string_not_equal(workload_name(&plain).text, workload_name(&other).text);
        if (axis_table[axis].flag) /* a plot's file is named after its caption */
            assert_string_not_equal(workload_caption(&plain, 0).text, workload_caption(&other, 0).text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_read_back_in_every_spelling),
        cmocka_unit_test(a_caption_says_what_each_value_is_of),
        cmocka_unit_test(a_damaged_list_is_refused_or_stays_in_range),
        cmocka_unit_test(every_sweep_is_well_formed),
        cmocka_unit_test(the_headline_grid_is_in_the_default_run_at_full_length),
        cmocka_unit_test(every_axis_reaches_the_name_and_the_csv_and_reads_back),
        cmocka_unit_test(workloads_that_differ_on_any_one_axis_are_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
