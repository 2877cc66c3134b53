/* What a GPU would be given to measure. It needs the kernels' descriptors, and no GPU. */
#include "tests/support/support.h"

#include "bench/planning/cases.h"
#include "harness/base/files.h"

static struct case_list choose(struct options options)
{
    struct case_list list;
    assert_int_equal(cases_choose(&options, &(struct target){.device = &device_cuda}, NULL, &list), STATUS_OK);
    return list;
}

TEST(the_default_run_has_every_released_case_once)
{
    struct case_list list = choose((struct options){0});
    FILE *names;
    assert_int_equal(file_create("names", &names), STATUS_OK);
    for (size_t i = 0; i < list.count; i++)
        fprintf(names, "%s\n", case_name(&list.cases[i]).text);
    fclose(names);
    assert_string_equal(shell(0, "export LC_ALL=C; sort names | uniq -d; "
                                 "sort names | comm -13 - $ROOT/tests/released/default_cases.txt"),
                        "");
    free(list.cases);
}

TEST(the_headline_grid_has_29_workloads_and_shortens_neither_side)
{
    struct case_list list =
        choose((struct options){.axes[AXIS_SOURCE] = "memory", .strategies = "ceiling,cub,shared_atomic,auto"});
    assert_int_equal(list.count, 4 * 29);
    for (size_t i = 0; i < list.count; i++)
        assert_int_equal(list.cases[i].workload.stream.events, 1 << 28);
    free(list.cases);
}

TEST(an_axis_on_the_command_line_gives_only_workloads_that_have_it_and_can_run)
{
    const struct {
        enum axis axis;
        const char *value;
    } asked[] = {{AXIS_KEY_TYPE, "u8"},     {AXIS_KEY_TYPE, "f32"}, {AXIS_WEIGHTS, "f32"},
                 {AXIS_ACCUMULATE, "true"}, {AXIS_TIMING, "graph"}, {AXIS_DISTRIBUTION, "smooth"}};
    for (size_t i = 0; i < LENGTH(asked); i++) {
        struct options options = {0};
        options.axes[asked[i].axis] = asked[i].value;
        struct case_list list = choose(options);
        for (const struct bench_case *c = list.cases; c < list.cases + list.count; c++) {
            assert_string_equal(axis_text(&c->workload, asked[i].axis).text, asked[i].value);
            assert_null(workload_obstacle(&c->workload, UINT64_MAX));
            assert_true(c->workload.stream.counters <= key_type_counters_max(c->workload.key_type));
        }
        free(list.cases);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_run_has_every_released_case_once),
        cmocka_unit_test(the_headline_grid_has_29_workloads_and_shortens_neither_side),
        cmocka_unit_test(an_axis_on_the_command_line_gives_only_workloads_that_have_it_and_can_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
