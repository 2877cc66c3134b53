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
    } asked[] = {{AXIS_KEY_TYPE, "u8"},      {AXIS_KEY_TYPE, "f32"}, {AXIS_WEIGHTS, "f32"},
                 {AXIS_ACCUMULATE, "true"},  {AXIS_TIMING, "graph"}, {AXIS_DISTRIBUTION, "smooth"},
                 {AXIS_SOURCE, "simulated"}, {AXIS_KEY_TYPE, "i8"},  {AXIS_KEY_TYPE, "f64"},
                 {AXIS_WEIGHTS, "i64"},      {AXIS_EDGES, "uneven"}, {AXIS_ROWS, "58"},
                 {AXIS_DIMENSIONS, "3"},     {AXIS_RANKS, "stable"}};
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

/* Each set of options must give cases, all of which the default run has. */
TEST(the_default_run_has_every_workload_that_has_a_target)
{
    const char *const skews = "uniform,zipf,hot", *const graph = "graph";
    const struct options targets[] = {
        {.strategies = "auto,cub",
         .axes = {[AXIS_KEY_TYPE] = "u8", [AXIS_COUNTERS] = "256", [AXIS_DISTRIBUTION] = skews}},
        {.strategies = "auto,cub",
         .axes = {[AXIS_KEY_TYPE] = "u16", [AXIS_COUNTERS] = "65536", [AXIS_DISTRIBUTION] = skews}},
        {.strategies = "auto,cub",
         .axes = {[AXIS_KEY_TYPE] = "f32", [AXIS_COUNTERS] = "4096", [AXIS_DISTRIBUTION] = skews}},
        {.strategies = "auto,cub",
         .axes = {[AXIS_KEY_TYPE] = "i64",
                  [AXIS_COUNTERS] = "256,60000",
                  [AXIS_DISTRIBUTION] = skews,
                  [AXIS_EVENTS] = "2^27"}},
        {.strategies = "auto",
         .axes = {[AXIS_KEY_TYPE] = "i64",
                  [AXIS_COUNTERS] = "256",
                  [AXIS_DISTRIBUTION] = "uniform",
                  [AXIS_EVENTS] = "2^13,2^16,2^20",
                  [AXIS_TIMING] = graph}},
        {.strategies = "auto,global_atomic",
         .axes = {[AXIS_COUNTERS] = "4096,2^20",
                  [AXIS_DISTRIBUTION] = "uniform",
                  [AXIS_EVENTS] = "2^10,2^22",
                  [AXIS_TIMING] = graph}},
        {.strategies = "auto",
         .axes = {[AXIS_COUNTERS] = "1e7",
                  [AXIS_DISTRIBUTION] = "uniform",
                  [AXIS_ACCUMULATE] = "true",
                  [AXIS_TIMING] = graph}},
        {.strategies = "auto,shared_windows",
         .axes = {[AXIS_COUNTERS] = "100000", [AXIS_DISTRIBUTION] = "uniform", [AXIS_EVENTS] = "2^22"}},
        {.strategies = "auto",
         .axes = {[AXIS_COUNTERS] = "4096,2^18,2^20,2^24",
                  [AXIS_DISTRIBUTION] =
                      "round_robin,smooth,sorted_zeros,zipf_runs,sorted_misses,images,strided,steep_zipf,padded"}},
        {.strategies = "auto,cub",
         .axes = {[AXIS_WEIGHTS] = "u32,f32",
                  [AXIS_COUNTERS] = "256,4096,2^24",
                  [AXIS_DISTRIBUTION] = "uniform,hot",
                  [AXIS_EVENTS] = "2^27"}},
        {.strategies = "auto,global_atomic",
         .axes = {[AXIS_COUNTERS] = "256",
                  [AXIS_DISTRIBUTION] = "uniform",
                  [AXIS_EVENTS] = "2^10,2^19",
                  [AXIS_TIMING] = graph}},
    };
    struct case_list all = choose((struct options){0});
    for (size_t i = 0; i < LENGTH(targets); i++) {
        struct options options = targets[i];
        options.axes[AXIS_SOURCE] = "memory";
        struct case_list list = choose(options);
        for (const struct bench_case *c = list.cases; c < list.cases + list.count; c++) {
            const struct bench_case *same = all.cases;
            while (same < all.cases + all.count &&
                   (same->strategy != c->strategy || !text_equal(case_name(same).text, case_name(c).text)))
                same++;
            if (same == all.cases + all.count)
                fail_msg("the default run lacks %s", case_name(c).text);
        }
        free(list.cases);
    }
    free(all.cases);
}

TEST(a_full_run_can_count_all_its_cases_and_sets_the_library_beside_them)
{
    struct case_list list = choose((struct options){.full = true, .suites = "counting"});
    for (const struct bench_case *c = list.cases; c < list.cases + list.count; c++) {
        const char *obstacle = workload_obstacle(&c->workload, UINT64_MAX);
        if (obstacle)
            fail_msg("%s: %s", case_name(c).text, obstacle);
        if (!text_listed("bins,wide_weights,in_kernel,rows,dimensions,ranks", c->sweep.text))
            continue;
        const char *wanted = c->workload.source == SOURCE_SIMULATED ? "ceiling,block_counter" : "ceiling,auto";
        struct workload ranked = case_ranked_workload(c);
        int found = 0;
        for (const struct bench_case *other = list.cases; other < list.cases + list.count; other++)
            found += text_listed(wanted, other->strategy->name) && !workload_order(&other->workload, &ranked, 0);
        if (found != 2)
            fail_msg("beside %s, the run lacks one of %s at full length", case_name(c).text, wanted);
    }
    free(list.cases);
}

TEST(a_quick_run_takes_a_sweep_that_has_no_quick_form_only_by_name)
{
    struct case_list quick = choose((struct options){.quick = true});
    struct case_list named = choose((struct options){.quick = true, .sweeps = "streams", .strategies = "auto"});
    for (size_t i = 0; i < quick.count; i++)
        assert_string_not_equal(quick.cases[i].sweep.text, "streams");
    assert_int_equal(named.count, 2 * 9 * 4);
    assert_int_equal(named.cases->workload.stream.events, 1 << 26);
    free(quick.cases);
    free(named.cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_run_has_every_released_case_once),
        cmocka_unit_test(the_headline_grid_has_29_workloads_and_shortens_neither_side),
        cmocka_unit_test(an_axis_on_the_command_line_gives_only_workloads_that_have_it_and_can_run),
        cmocka_unit_test(the_default_run_has_every_workload_that_has_a_target),
        cmocka_unit_test(a_full_run_can_count_all_its_cases_and_sets_the_library_beside_them),
        cmocka_unit_test(a_quick_run_takes_a_sweep_that_has_no_quick_form_only_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
