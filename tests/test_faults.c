/* What a run does when a strategy, the disk or the user gets in its way. */
#include "support/support.h"

#define SMALL "run --device cpu --source memory --distribution uniform --counters 64 --events 5000 "

TEST(a_miscount_fails_the_run_and_gets_no_time)
{
    const char *faults[] = {"drops_last", "reads_past_end", "wrong_once_timed", "never_zeroes", "writes_past_end"};
    for (size_t i = 0; i < LENGTH(faults); i++) {
        struct run run;
        assert_has(shell(1, "countbench-faulty " SMALL "--processes 1 --strategy cpu_atomic,%s --out %s", faults[i],
                         faults[i]),
                   "miscount");
        load_only_run(faults[i], &run);
        assert_int_equal(first_record(&run, faults[i])->status, CASE_MISCOUNT);
        assert_int_equal(first_record(&run, faults[i])->timed_count, 0);
        assert_int_equal(first_record(&run, "cpu_atomic")->status, CASE_OK);
        run_free(&run);
    }
}

TEST(verify_catches_what_a_run_catches)
{
    assert_has(shell(1, "countbench-faulty verify --device cpu --quick --strategy writes_past_end"),
               "wrote outside its totals");
    assert_has(shell(1, "countbench-faulty verify --device cpu --quick --strategy drops_last"), "is 0 and should be 1");
    assert_has(shell(0, "countbench verify --device cpu --quick --ranks none,any"), " 0 failed, 0 skipped");
    assert_has(shell(0, "countbench verify --device cpu --quick --ranks stable --strategy cpu_private"), " 0 skipped");
}

TEST(other_cases_outlive_a_crash_and_a_hang)
{
    struct run run;
    shell(4, "countbench-faulty " SMALL
             "--processes 2 --timeout 1 --strategy cpu_atomic,crashes,hangs,refuses --out crash");
    load_only_run("crash", &run);
    assert_null(run.incomplete);
    assert_has(first_record(&run, "crashes")->note, "Segmentation fault");
    assert_has(first_record(&run, "hangs")->note, "hung");
    assert_has(first_record(&run, "refuses")->note, "Input/output error");
    assert_int_equal(first_record(&run, "hangs")->status, CASE_FAILED);
    assert_int_equal(first_record(&run, "cpu_atomic")->timed_count, 2);
    run_free(&run);
}

TEST(what_does_not_fit_is_skipped_with_the_reason)
{
    assert_has(shell(3, "countbench " SMALL "--processes 1 --max-scratch 0 --strategy cpu_private"),
               "--max-scratch is 0 B");
    assert_lacks(shell(0, "countbench-faulty " SMALL "--processes 1 --max-scratch 0 --strategy frugal"), "skipped");
    assert_has(shell(3, "countbench " SMALL "--processes 1 --events 2^32 --source generated"), "could wrap");
    assert_has(shell(3, "countbench " SMALL "--processes 1 --threads 1e7"), "at most 1024 threads");
}

static void assert_partial_run(const char *folder)
{
    struct run run;
    load_only_run(folder, &run);
    assert_non_null(run.incomplete);
    assert_true(run.count > 0);
    run_free(&run);
}

TEST(an_interrupt_keeps_the_finished_rows)
{
    assert_has(shell(130,
                     "countbench " SMALL "--processes 1000 --out stopped & "
                     "until grep -qs ,ok, stopped/*/*/measurements.csv; do sleep 0.05; done; kill -INT $!; wait $!"),
               "marked incomplete");
    assert_partial_run("stopped");
}

TEST(a_full_disk_keeps_whole_rows)
{
    assert_has(shell(4, "ulimit -f 5; countbench " SMALL "--processes 20 --out full"), "File too large");
    assert_partial_run("full");
    assert_has(shell(4, "touch plain; countbench " SMALL "--out plain/x"), "plain/x: Not a directory");
}

TEST(a_bad_option_is_named_with_the_valid_values)
{
    static const char *const cases[][2] = {
        {"run --distribution gauss",
         "--distribution: 'gauss' is not valid; the valid values are uniform, zipf, hot, sorted"},
        {"run --counters 0", "from 1 to 2^30"},
        {"run --counters 2^30,2^31", "'2^31'"},
        {"run --counters 1.5", "whole numbers"},
        {"run --counters 4,", "--counters: ''"},
        {"run --events -1", "--events: '-1'"},
        {"run --hit-rate nan", "from 0 to 1"},
        {"run --block 48", "multiples of 32"},
        {"run --processes 0", "--processes: '0'"},
        {"run --device gpu", "cpu, or a GPU's number"},
        {"run --device cpu --strategy nope", "'nope' is not valid here; the valid values are ceiling, cpu_atomic"},
        {"run --device cpu --sweep nope", "counters, threads"},
        {"run --device cpu --suite nope", "counting"},
        {"run --frobnicate", "--frobnicate is not an option here; the options are --quick"},
        {"run --events", "--events needs a value"},
        {"run --quick --full", "exclude"},
        {"run --nonzero", "--keys"},
        {"run extra", "'extra'"},
        {"plot", "RUN"},
        {"plot nowhere", "nowhere: No such file"},
        {"fly", "list, run, verify"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_has(shell(2, "mkdir -p empty && cd empty && countbench %s", cases[i][0]), cases[i][1]);
    assert_string_equal(shell(0, "ls empty"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_miscount_fails_the_run_and_gets_no_time),
        cmocka_unit_test(verify_catches_what_a_run_catches),
        cmocka_unit_test(other_cases_outlive_a_crash_and_a_hang),
        cmocka_unit_test(what_does_not_fit_is_skipped_with_the_reason),
        cmocka_unit_test(an_interrupt_keeps_the_finished_rows),
        cmocka_unit_test(a_full_disk_keeps_whole_rows),
        cmocka_unit_test(a_bad_option_is_named_with_the_valid_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
