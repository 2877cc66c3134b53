/* What must hold of every verdict, on seeded runs that are made in memory. */
#include "support/support.h"

#include "harness/analysis/fleet.h"
#include "harness/analysis/history.h"
#include "harness/results/columns.h"

enum { CASES = 24, PROCESSES = 5, RUNS = 6, TRIALS = 400 };

struct recipe {
    double times_ns[CASES][PROCESSES];
    enum { PRESENT, ABSENT, MISCOUNTS } cases[CASES];
    int card, driver;
};

static uint64_t random_state = 24;

static double uniform(double least, double most)
{
    return least + (most - least) * ldexp((double)random_next(&random_state), -64);
}

static size_t below(size_t count)
{
    return random_next(&random_state) % count;
}

/* One case and the whole run are slower by up to these shares, which reach to both sides of their limits. */
static struct recipe draw(int card, int driver, double one_case, double overall)
{
    struct recipe recipe = {.card = card, .driver = driver};
    double noise = uniform(0.001, 0.008), all = uniform(-overall / 2, overall), one = uniform(0, one_case);
    for (size_t i = 0; i < CASES; i++)
        for (size_t process = 0; process < PROCESSES; process++)
            recipe.times_ns[i][process] = 1e5 * (1 + all + (i ? 0 : one) + uniform(-noise, noise));
    return recipe;
}

static struct collection make_runs(const struct recipe *recipes, size_t count)
{
    struct collection runs = {memory_zeroed(count, sizeof *runs.runs), count};
    for (size_t position = 0; position < count; position++) {
        const struct recipe *recipe = &recipes[position];
        struct run *run = &runs.runs[position];
        run->folder = text_new("%zu", position);
        environment_set(&run->environment, "started", run->folder);
        environment_set(&run->environment, "gpu", "Test GPU");
        environment_set(&run->environment, "gpu_uuid", text_f("GPU-%d", recipe->card).text);
        environment_set(&run->environment, "driver_version", text_f("%d", recipe->driver).text);
        for (size_t i = 0; i < CASES; i++) {
            struct label name = text_f("c%zu", i);
            struct measurement row = {name.text,  "counting",
                                      "",         .strategy = "s",
                                      "f",        .code_hash = "",
                                      EXACT,      workload_default(),
                                      .note = "", .status = recipe->cases[i] == MISCOUNTS ? CASE_MISCOUNT : CASE_OK};
            struct record *record = recipe->cases[i] == ABSENT ? NULL : run_add_case(run, &row);
            for (size_t process = 0; record && process < PROCESSES; process++) {
                row.process = (double)process + 1;
                row.time_ns = recipe->times_ns[i][process];
                record_add_row(record, &row);
            }
        }
        run_summarise(run);
    }
    return runs;
}

enum command { COMPARE_FIRST_AND_LAST, HISTORY, FLEET, LAST_OF_FLEET };

/* 0 for a pass, 1 for no verdict, and 2 for a failure. */
static int severity(enum command command, const struct recipe *recipes, size_t count)
{
    struct collection runs = make_runs(recipes, count);
    struct comparison comparison = {.threshold_percent = THRESHOLD_PERCENT_DEFAULT};
    struct history history = {0};
    if (command == COMPARE_FIRST_AND_LAST) {
        comparison = comparison_of(runs.runs, &runs.runs[count - 1], THRESHOLD_PERCENT_DEFAULT);
    } else if (command == HISTORY) {
        history_make(&history, &runs, THRESHOLD_PERCENT_DEFAULT);
    } else {
        assert_int_equal(collection_keep_newest(&runs), STATUS_OK);
        fleet_judge(&comparison, &runs);
    }
    enum status status = command == HISTORY         ? history.check.status
                         : command == LAST_OF_FLEET ? comparison.pairings[comparison.count - 1].status
                                                    : comparison.status;
    comparison_free(&comparison);
    history_free(&history);
    collection_free(&runs);
    return (status == STATUS_WRONG) + (status != STATUS_OK);
}

/* Runs of one card along drivers, or of several on one. */
static void draw_all(struct recipe *recipes, bool fleet)
{
    for (int i = 0; i < RUNS; i++)
        recipes[i] = !fleet ? draw(0, i, 0.04, 0.008) : i + 1 < RUNS ? draw(i, 0, 0, 0.003) : draw(i, 0, 0.2, 0.035);
}

/* One time, one case, one process or the whole run, by a little or a lot. */
static void slow_down(struct recipe *recipe)
{
    size_t shape = below(4), which = below(2) ? 0 : below(CASES), when = below(PROCESSES);
    double factor = 1 + exp(uniform(log(0.002), log(10)));
    for (size_t i = 0; i < CASES; i++)
        for (size_t process = 0; process < PROCESSES; process++)
            if ((shape & 1 || i == which) && (shape & 2 || process == when))
                recipe->times_ns[i][process] *= factor;
}

TEST(making_any_time_slower_never_improves_a_verdict)
{
    for (const enum command *command = (enum command[]){COMPARE_FIRST_AND_LAST, HISTORY, LAST_OF_FLEET, FLEET};
         *command != FLEET; command++) {
        int seen[3] = {0};
        for (int trial = 0; trial < TRIALS; trial++) {
            struct recipe recipes[RUNS];
            draw_all(recipes, *command == LAST_OF_FLEET);
            int before = severity(*command, recipes, RUNS);
            slow_down(&recipes[RUNS - 1]);
            assert_true(severity(*command, recipes, RUNS) >= before);
            seen[before]++;
        }
        assert_true(seen[0] > TRIALS / 20 && seen[2] > TRIALS / 20);
    }
}

TEST(the_lower_bound_never_falls_when_a_time_rises)
{
    for (int trial = 0; trial < 50 * TRIALS; trial++) {
        double times[12];
        struct evidence evidence = {.times = times, 2 + below(LENGTH(times) - 1), uniform(0, 1e-5), NAN};
        for (size_t i = 0; i < evidence.count; i++) {
            moments_add(&evidence.reference, uniform(-0.01, 0.01));
            times[i] = uniform(0, 0.05);
        }
        struct change before = change_measure(&evidence, (struct rule){2, 1});
        times[below(evidence.count)] += exp(uniform(-8, 1));
        struct change after = change_measure(&evidence, (struct rule){2, 1});
        assert_true(after.low >= before.low - 1e-9);
        assert_true(after.low <= after.percent && after.percent <= after.high);
    }
}

TEST(the_interval_is_so_many_standard_errors_wide)
{
    /* The pooled variance is 4e-4 / 2, and the expected one 2e-4; so the standard error is 0.02. */
    struct evidence evidence = {{2, 0, 4e-4}, (double[]){0.1, 0.1}, 2, 2e-4, NAN};
    struct change change = change_measure(&evidence, (struct rule){2, 1});
    assert_near(change.low, 100 * expm1(0.1 - 3.5 * 0.02), 1e-9);
    assert_near(change.high, 100 * expm1(0.1 + 3.5 * 0.02), 1e-9);
    assert_near(change.limit, 100 * (1.02 * exp(3.5 * 0.02) - 1), 1e-9);
    assert_near(change.p, 5.733e-7, 1e-10);
}

TEST(a_later_partial_run_never_clears_a_finding)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        struct recipe recipes[2 * RUNS];
        bool fleet = trial % 2;
        draw_all(recipes, fleet);
        for (size_t process = 0; process < PROCESSES; process++)
            recipes[RUNS - 1].times_ns[0][process] *= 2;
        recipes[RUNS - 1].cases[0] = below(2) ? MISCOUNTS : PRESENT;
        for (size_t count = RUNS, last = RUNS + 1 + below(RUNS); count < last; count++) {
            recipes[count] =
                fleet ? draw((int)(count - RUNS), 0, 0, 0) : draw(0, recipes[count - 1].driver + (int)below(2), 0, 0);
            for (size_t i = 0; i < CASES; i++)
                recipes[count].cases[i] = !i || (i > 1 && trial % 4 < 2 && below(2)) ? ABSENT : PRESENT;
            assert_true(severity(fleet ? FLEET : HISTORY, recipes, count + 1) > 0);
        }
    }
}

TEST(history_agrees_with_compare_from_first_to_last)
{
    int seen[3] = {0};
    for (int trial = 0; trial < TRIALS; trial++) {
        struct recipe recipes[RUNS];
        size_t count = 2 + below(RUNS - 1);
        for (size_t i = 0; i < count; i++)
            recipes[i] = draw(0, i ? recipes[i - 1].driver + (int)below(2) : 0, 0.06, 0.01);
        if (!below(4))
            slow_down(&recipes[below(count)]);
        int expected = severity(COMPARE_FIRST_AND_LAST, recipes, count);
        assert_int_equal(severity(HISTORY, recipes, count), expected);
        seen[expected]++;
    }
    assert_true(seen[0] > TRIALS / 10 && seen[1] && seen[2] > TRIALS / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(making_any_time_slower_never_improves_a_verdict),
        cmocka_unit_test(the_lower_bound_never_falls_when_a_time_rises),
        cmocka_unit_test(the_interval_is_so_many_standard_errors_wide),
        cmocka_unit_test(a_later_partial_run_never_clears_a_finding),
        cmocka_unit_test(history_agrees_with_compare_from_first_to_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
