/* Options and sweeps into cases, for a GPU as well as the CPU. */
#include "support/support.h"

#include "bench/sweeps.h"
#include "harness/base/number.h"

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
    }
    const char *bad[] = {"",   "-1",   "+1",     " 1", "nan", "inf", "1e999",
                         "2^", "2^-1", "2^9999", "1x", "1Mi", ".",   "1 000"};
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_false(number_parse(bad[i], &(double){0}));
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
    assert_int_equal(sweep_default_events(true, DEFAULT, SOURCE_MEMORY), 268435456);
    for (const char *const *name = (const char *const[]){"ceiling", "cub", "shared_atomic", "auto", NULL}; *name;
         name++) {
        struct workload hot = {.stream = {DISTRIBUTION_HOT, 32, 1, 1 << 28, NULL}};
        assert_int_equal(sweep_shortened_events(&(struct strategy){.name = *name}, &hot), 1 << 28);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_read_back_in_every_spelling),
        cmocka_unit_test(a_damaged_list_is_refused_or_stays_in_range),
        cmocka_unit_test(every_sweep_is_well_formed),
        cmocka_unit_test(the_headline_grid_is_in_the_default_run_at_full_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
