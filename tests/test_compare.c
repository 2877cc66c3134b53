/* compare, and run --baseline. */
#include "support/support.h"
#include "support/synthetic.h"

static int set_up(void **state)
{
    (void)state;
    RUN("old", 0);
    RUN("same", .driver = "595.45.04", .uuid = "GPU-b");
    RUN("slow", .driver = "595.45.04", .slowed = 10, .slowdown = 0.05);
    return 0;
}

/* Compares `old` with a copy of `same` that a sed script has edited. */
static const char *compare_edited(int status, const char *script)
{
    return shell(status, "rm -rf edited; cp -r same edited; sed -i -E '%s' edited/*.csv; countbench compare old edited",
                 script);
}

TEST(a_pass_is_short_and_says_what_it_could_have_seen)
{
    const char *output = shell(0, "countbench compare old same");
    assert_has(output, "PASS: none of 40 cases");
    assert_has(output, "would have caught a slowdown of 3% on 40 cases, 5% on 40");
    assert_has(output, "old: driver 580.95.05, GPU-a");
    assert_has(output, "new: driver 595.45.04, GPU-b");
    assert_has(output, "40 same; 1 that never gate");
    RUN("near", .slowed = 15, .slowdown = 0.021);
    assert_has(shell(0, "countbench compare old near --threshold 2.5"), "A little slower, but not shown to pass");
    assert_in_range(strtol(shell(0, "countbench compare old near --threshold 2.5 | wc -l"), NULL, 10), 1, 9);
}

TEST(a_failure_starts_with_the_worst_case_and_the_command_to_run)
{
    RUN("worst", .slowed = 3, .slowdown = 0.05, .noise = 1e-6);
    RUN("it's old", .noise = 1e-6);
    assert_string_equal(shell(1, "sed -i -E '/^c1,/s/ok,[0-9.]+/ok,12000/' worst/m*.csv; "
                                 "countbench compare it*old worst --threshold 3 2>&- | sed -n 1,2p"),
                        "FAIL: 3 of 40 cases are slower. The worst is c1, 10.0 us -> 12.0 us (+20.0%).\n"
                        "To measure it again: countbench run --baseline 'it'\\''s old' --case c1 --threshold 3\n");
    assert_has(shell(1, "countbench compare old worst --format junit"), "\">slower: c1, ");
}

TEST(slower_fails_and_is_attributed_and_faster_passes)
{
    const char *output = shell(1, "countbench compare old slow --out changes");
    assert_has(output, "10 slower, 30 same");
    assert_has(output, "only cases of global atomics (10 of 10 slower); ceiling unchanged");
    assert_has(output, "Likely cause: the driver");
    assert_has(shell(0, "cat changes/changes.svg"), "from driver 580.95.05 to 595.45.04");
    assert_has(shell(0, "countbench compare slow old"), "10 faster");
    assert_has(shell(0, "countbench compare old slow --threshold 8"), "40 same");
    assert_has(shell(1, "countbench compare old slow --format markdown"), "| slower | +5.");
    assert_string_equal(
        shell(1, "countbench compare old slow --format csv 2>&- | grep -cE '^c[0-9],slower,true,[45][.]'"), "10\n");
}

TEST(a_slowdown_by_clocks_still_fails_and_names_them)
{
    const char *output =
        shell(1, "cp -r slow hot; sed -i 's/,1980,/,1755,/; s/_w,700/_w,400/' hot/*.csv; countbench compare old hot");
    assert_has(output, "power_limit_w 700 -> 400");
    assert_has(output, "1755 MHz against 1980; other settings: a lower power_limit_w");
    assert_lacks(output, "the driver");
}

TEST(driver_card_and_code_are_told_apart)
{
    RUN("card", .uuid = "GPU-b", .slowed = 10, .slowdown = 0.05);
    assert_has(shell(1, "countbench compare old card"), "Likely cause: another card");
    RUN("card", .uuid = "GPU-b", .driver = "595.45.04", .slowed = 10, .slowdown = 0.05);
    assert_has(shell(1, "countbench compare old card"), "cannot tell the causes apart");

    RUN("hashed", .kernels = "a");
    RUN("edited", .kernels = "b", .recoded = 4, .driver = "595.45.04", .slowed = 10, .slowdown = 0.05);
    const char *output = shell(1, "countbench compare hashed edited");
    assert_has(output, "the code changed in 4 of these 10 cases");
    assert_has(output, "the driver for the other 6");
    output = shell(1, "countbench compare hashed edited --format csv");
    assert_has(strstr(output, "\nc3,"), "FAIL,driver and code,");
    assert_has(shell(1, "countbench compare hashed edited --case c4"), "the driver, as nothing else on record changed");
    /* Without a hash for each case, any edit may be to blame. */
    assert_has(shell(1, "sed -i 1s/code_hash/x/ hashed/m*.csv; countbench compare hashed edited --case c4"),
               "built from other sources");
}

TEST(the_pass_that_slowed_is_named)
{
    shell(0, "cp -r old t1; cp -r slow t2");
    write_text(
        "t1/metrics.csv",
        "case,metric,value\nc0,pass1_ns:sort,6000\nc0,pass2_ns:sum,4000\nc1,pass1_ns:sum,9000\nc2,pass1_ns:sum,9000\n");
    write_text("t2/metrics.csv",
               "case,metric,value\nc0,pass1_ns:sort,6020\nc0,pass2_ns:sum,4480\nc1,pass1_ns:sum,9010\n"
               "c2,pass1_ns:peek,500\nc2,pass2_ns:sum,9000\n");
    const char *output = shell(1, "countbench compare t1 t2");
    assert_has(output, "c0: in pass sum 4 us -> 4.48 us\n");
    assert_has(output, " c1\n");
    assert_has(output, "c2: in pass peek absent -> 500 ns\n");
}

TEST(one_percent_on_every_case_fails_overall)
{
    RUN("all", .slowed = 40, .slowdown = 0.01);
    assert_has(shell(1, "countbench compare old all"), "FAIL: 1.0% slower overall");
    shell(0, "countbench compare all old");
    RUN("all", .slowed = 40, .slowdown = 0.05);
    shell(0, "countbench compare old all --threshold 10");
}

TEST(processes_that_agree_by_chance_do_not_hide_noisy_samples)
{
    RUN("lucky", .slowed = 1, .slowdown = 0.028);
    shell(1, "countbench compare old lucky");
    const char *output =
        shell(0, "cp -r old calm; for run in calm lucky; do sed -i '1s/$/,samples,spread/; /^c0,/s/$/,150,0.2/; "
                 "/^c[1-9]/s/$/,,/' $run/m*.csv; done; countbench compare calm lucky");
    assert_has(output, "1 undecided, 39 same");
}

TEST(fresh_processes_must_bear_a_slowdown_out)
{
    RUN("again", .processes = 10, .slowed = 1, .slowdown = 0.3);
    shell(1, "echo confirming_from_process,6 >>again/environment.csv; countbench compare old again");
    const char *output = shell(0, "sed -i -E '/^c0,.*,([6-9]|10),ok/s/ok,[0-9.]+/ok,10001/' again/m*.csv; countbench "
                                  "compare old again --format csv");
    assert_has(output, "looked slower, but not in fresh processes");
}

TEST(a_run_is_not_its_own_baseline_and_a_baseline_must_cover_the_run)
{
    assert_has(shell(3, "countbench compare old old"), "compared with itself");
    assert_has(shell(3, "cp -r old few; sed -i -E '/^(c[0-9][0-9]|rows),/d' few/*.csv; countbench compare few same"),
               "the baseline covers only 10 of the 40 new cases");
    assert_has(compare_edited(3, "s/,(ok|lossy),/,skipped,/"), "every case of the run was skipped");
}

TEST(cases_that_the_old_driver_skipped_are_named_and_the_rest_judged)
{
    const char *output =
        shell(0, "cp -r old nojit; sed -i '/^c[12],/{s/,ok,/,skipped,/; s/$/cannot compile the PTX/}' nojit/m*.csv; "
                 "countbench compare nojit same");
    assert_has(output, "38 same, 2 new");
    assert_has(output, "the old run skipped them: c1 (cannot compile the PTX), c2");
}

TEST(a_case_that_turns_lossy_fails_unless_it_is_a_race)
{
    const char *command = "rm -rf a b; cp -r old a; cp -r same b; sed -i '/^c3,/s/,exact,/,%s,/' [ab]/m*.csv; "
                          "sed -i '/^c3,/s/,2,ok,/,2,lossy,/' b/m*.csv; countbench compare a b";
    assert_has(shell(1, command, "unguaranteed"), "FAIL: 1 of 40 cases turned lossy: c3");
    assert_has(shell(0, command, "racy"), "1 of them turned lossy");
    assert_has(compare_edited(1, "/^c3,/{s/,exact,/,racy,/; s/,ok,/,lossy,/}"), "FAIL: 1 of 40 cases turned lossy: c3");
}

TEST(filters_choose_the_cases_to_judge)
{
    assert_has(shell(0, "countbench compare old slow --strategy s20,s21"), "2 same; 39 left out by the options");
    assert_has(shell(1, "countbench compare old slow --strategy s2,s21 --suite counting"), "1 slower, 1 same");
    assert_has(shell(2, "countbench compare old slow --strategy s2,typo"), "'typo' is in no case of these results");
    assert_has(shell(2, "countbench compare old slow --strategy s2,s21 --case c2"),
               "'s21' is in no case that the other");
    assert_has(shell(2, "countbench compare old slow --accumulate"), "--accumulate: 'true' is in no case");
    const char *rows = shell(3, "run=$ROOT/tests/released/runs/gpu; countbench compare $run $run --counters 256 "
                                "--distribution hot --format csv");
    assert_has(rows, "\nglobal_atomic/memory/hot/k256/");
    assert_lacks(rows, "/uniform/");
    assert_lacks(rows, "hazards/");
}

TEST(across_models_there_are_ratios_and_no_verdict)
{
    RUN("other", .slowed = 40, .slowdown = 1, .noise = 1e-6);
    RUN("exact", .noise = 1e-6);
    const char *output =
        shell(0, "sed -i 's/Test GPU/Other GPU/' other/e*.csv; countbench compare exact other --across-models");
    assert_has(output, "Time on the Other GPU (new) over time on the Test GPU (old)");
    assert_has(output, "all         40           2.000");
    assert_lacks(output, "Verdict");
    assert_has(shell(0, "countbench compare exact other --across-models --format csv"),
               "\nc7,global,10000.0,20000.0,2\n");
}

TEST(nothing_missing_passes)
{
    assert_has(compare_edited(1, "/^c3,/s/,2,ok,/,2,miscount,/"), "1 of 40 cases miscounts: c3");
    assert_has(compare_edited(1, "s/^c3,(.*),2,ok,/extra,\\1,2,miscount,/"), "1 miscount");
    assert_has(compare_edited(3, "/^c3,/s/,2,ok,/,2,failed,/"), "1 failed");
    assert_has(compare_edited(3, "/^c3,/s/,ok,/,skipped,/"), "1 newly skipped");
    assert_has(compare_edited(3, "/^(c3|rows),/d"), "1 missing");
    assert_has(compare_edited(3, "s/complete,true/complete,false/"), "incomplete");
    assert_has(compare_edited(3, "/^complete/d"), "incomplete");
    assert_has(compare_edited(3, "/^c[0-9]+,.*,5,ok/d"), "is it truncated?");
    assert_has(compare_edited(3, "s/Test GPU/Other GPU/"), "different GPU models");
    assert_has(compare_edited(3, "/^(c[0-9]+|rows),/d"), "40 missing");
}

TEST(cases_that_are_not_exact_are_shown_and_never_gate)
{
    assert_has(compare_edited(0, "/^c40,/s/lossy,/lossy,9/"), "1 of them slower");
    assert_has(compare_edited(0, "/^(c40|rows),/d"), "1 of them missing");
}

TEST(doubt_is_not_a_pass)
{
    RUN("noisy", .noise = 0.06);
    RUN("single", .processes = 1);
    assert_has(shell(3, "countbench compare old noisy"), "are too noisy to show a slowdown");
    assert_has(shell(3, "countbench compare old single"), "40 undecided");
    assert_has(compare_edited(3, "/^c3,.*,2,ok/s/ok,[0-9.]+/ok,20000/"),
               "looks slower, but is too noisy to be sure of: c3");
    assert_has(compare_edited(0, "/^c3,.*,2,ok/s/ok,[0-9.]+/ok,13000/"), "1 undecided");
    assert_has(compare_edited(0, "/^c3,.*,2,ok/s/ok,[0-9.]+/ok,8000/"), "1 undecided");
}

TEST(a_change_below_a_cases_resolution_is_not_judged)
{
    RUN("coarse", .resolution_ns = 800);
    RUN("much-slower", .slowed = 1, .slowdown = 0.12);
    assert_has(shell(0, "countbench compare coarse slow"), "40 same");
    assert_has(shell(1, "countbench compare coarse much-slower"), "1 slower");
}

TEST(baseline_repeats_the_cases_and_exits_with_the_verdict)
{
    shell(0, "seq 50 >k.txt; countbench run --device cpu --keys k.txt --events 9999 --threads 2 --strategy cpu_private "
             "--out base");
    assert_has(shell(2, "countbench run --baseline base/*/*"), "give them again with --keys");
    assert_has(shell(2, "seq 49 >j.txt; countbench run --baseline base/*/* --keys j.txt"), "the same keys");
    assert_has(shell(2, "countbench run --baseline base/*/* --keys k.txt --quick"), "leave out");
    assert_has(shell(0, "cut -d, -f33 base/*/*/measurements.csv | sort -u | xargs"), "code_hash sha256:");
    /* No run is as quick as a nanosecond. With one process the cases are undecided, and must get more. */
    const char *output =
        shell(1, "sed -i -E 's/,ok,[0-9.]+,/,ok,1,/' base/*/*/m*.csv; COUNTBENCH=$BUILD/sanitized/countbench "
                 "COUNTBENCH_PLOTS=drawn $ROOT/run_all.sh --base base/*/* --keys k.txt --processes 1 --out again");
    assert_has(output, "2 slower");
    assert_has(output, "process 1 of 1, 2 cases\nextra process, 2 cases");
    output =
        shell(1, "countbench run --baseline base/*/* --keys k.txt --strategy cpu_private --processes 5 --out alone");
    assert_has(output, "Cases: 1 slower; 1 left out");
    assert_has(output, "extra process, 1 cases");
    assert_has(shell(0, "cat alone/*/*/environment.csv"), "confirming_from_process,6");
    shell(0, "test -s drawn/changes/changes.svg");
    assert_has(shell(4, "countbench run --device cpu --expect-driver 595.45.04 --out never"),
               "expected driver 595.45.04");
    shell(1, "test -e never");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pass_is_short_and_says_what_it_could_have_seen),
        cmocka_unit_test(a_failure_starts_with_the_worst_case_and_the_command_to_run),
        cmocka_unit_test(slower_fails_and_is_attributed_and_faster_passes),
        cmocka_unit_test(a_slowdown_by_clocks_still_fails_and_names_them),
        cmocka_unit_test(driver_card_and_code_are_told_apart),
        cmocka_unit_test(the_pass_that_slowed_is_named),
        cmocka_unit_test(one_percent_on_every_case_fails_overall),
        cmocka_unit_test(processes_that_agree_by_chance_do_not_hide_noisy_samples),
        cmocka_unit_test(fresh_processes_must_bear_a_slowdown_out),
        cmocka_unit_test(a_run_is_not_its_own_baseline_and_a_baseline_must_cover_the_run),
        cmocka_unit_test(cases_that_the_old_driver_skipped_are_named_and_the_rest_judged),
        cmocka_unit_test(a_case_that_turns_lossy_fails_unless_it_is_a_race),
        cmocka_unit_test(filters_choose_the_cases_to_judge),
        cmocka_unit_test(across_models_there_are_ratios_and_no_verdict),
        cmocka_unit_test(nothing_missing_passes),
        cmocka_unit_test(cases_that_are_not_exact_are_shown_and_never_gate),
        cmocka_unit_test(doubt_is_not_a_pass),
        cmocka_unit_test(a_change_below_a_cases_resolution_is_not_judged),
        cmocka_unit_test(baseline_repeats_the_cases_and_exits_with_the_verdict),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
