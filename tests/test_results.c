/* Results files as people hand them back, and the project's own. */
#include "support/support.h"
#include "support/synthetic.h"

#include "harness/analysis/comparison.h"
#include "harness/base/files.h"

static int set_up(void **state)
{
    (void)state;
    synthetic_write("old", (struct synthetic){0});
    synthetic_write("new", (struct synthetic){.slowed = 3, .slowdown = 0.05});
    return 0;
}

static const char *compare_filtered(int status, const char *filter)
{
    return shell(status,
                 "mkdir -p saved; for f in environment.csv measurements.csv; do <new/$f %s >saved/$f; done; "
                 "countbench compare old saved --format csv",
                 filter);
}

TEST(a_spreadsheets_copy_gives_the_same_verdict)
{
    char *clean = text_new("%s", compare_filtered(1, "cat"));
    const char *filters[] = {
        "sed '1s/^/\\xEF\\xBB\\xBF/; s/$/\\r/; s/true/TRUE/'",
        "sed 's/[^,]*/\"&\"/g'",
        "awk -F, -v OFS=, '{t = $1; $1 = $2; $2 = t; print \"x\" NR, $0}'",
        "sed 'G; $a,,,'",
        "sed '1iMy results'",
        "sed -E 's/,/;/g; s/([0-9]{4})[.]([0-9];)/\\1,\\2/'",
        "tr , '\\t'",
        "head -c -1",
        "sed -E 's/,,/,NA,/g; s/,$/,NA/; 1s/^/\"\",/; 1!s/^/\"7\",/'", /* R, with its row names */
    };
    for (size_t i = 0; i < LENGTH(filters); i++)
        assert_string_equal(compare_filtered(1, filters[i]), clean);
    free(clean);
}

TEST(damage_is_an_error_with_file_and_line)
{
    assert_has(compare_filtered(2, "sed -E '4s/ok,[0-9.]+/ok,NaN/'"), "measurements.csv:4: time_ns is 'NaN'");
    assert_has(compare_filtered(2, "sed -E '4s/ok,[0-9.]+/ok,/'"), "measurements.csv:4: time_ns is empty");
    assert_has(compare_filtered(2, "sed -E '4s/ok,[0-9.]+/ok,\"10,500\"/'"), "thousands separator");
    assert_has(compare_filtered(2, "sed '/^c40.*,5,lossy/s/,1980.*//'"), "measurements.csv:206: the row has 7 fields");
    assert_has(compare_filtered(2, "sed s/format_version,1/format_version,2/"),
               "environment.csv:2: format_version is '2'");
    assert_has(compare_filtered(2, "sed s/time_ns/time/"), "measurements.csv:1: the column time_ns is missing");
    assert_has(compare_filtered(2, "sed -E \"4s/ok,[0-9.]+/ok,$(printf %0300d 1)/\""), "not a plain number");
    assert_has(compare_filtered(2, "sed 4p"), "measurements.csv:5: a second row for process 1 of c2");
    assert_has(compare_filtered(2, "head -c 0"), "environment.csv:1:");
}

TEST(a_run_that_began_on_a_full_disk_is_incomplete_and_spoils_no_other)
{
    RUN("disk/good", 0);
    RUN("disk/empty", .uuid = "GPU-b");
    RUN("disk/bare", .uuid = "GPU-c");
    shell(0, "sed -i s/complete,true/complete,false/ disk/[eb]*/e*.csv; : >disk/empty/measurements.csv; "
             ": >disk/bare/metrics.csv; rm disk/bare/measurements.csv");
    assert_has(shell(3, "countbench compare old disk/empty"), "was the disk full?");
    assert_has(shell(3, "countbench fleet disk"), "was the disk full?");
    assert_has(shell(0, "countbench history disk"), "Left out as incomplete");
    shell(0, "countbench plot disk");
}

TEST(a_hash_that_r_has_rounded_comes_from_the_name)
{
    struct run clean, saved;
    shell(0, "seq 9 >k.txt; countbench run --device cpu --keys k.txt --events 99 --processes 1 --strategy cpu_private "
             "--out k; "
             "cp -r k r; sed -i -E 's/,0x[0-9a-f]+/,1.23456789012346e+19/' r/*/*/measurements.csv");
    load_only_run("k", &clean);
    load_only_run("r", &saved);
    assert_int_not_equal(clean.records->workload.keys_hash, 0);
    assert_int_equal(saved.records->workload.keys_hash, clean.records->workload.keys_hash);
    run_free(&clean);
    run_free(&saved);
}

TEST(json_and_junit_parse_and_keep_text_as_text)
{
    RUN("odd/1", 0);
    RUN("odd/2", .driver = "595", .slowed = 3, .slowdown = 0.05);
    shell(0, "%s", "LC_ALL=C sed -i 's/^c0,/\"<a\\\\\"\"\\&\xC3\xA9\xFF\",/' odd/*/m*.csv");
    const char *name = "'<a\\\\\"&\\xe9\\ufffd'";
    write_text(
        "json_cases.py",
        text_f("import json, sys\nprint(%s in [c['case'] for c in eval(sys.argv[1], json.load(sys.stdin))])", name)
            .text);
    assert_string_equal(
        shell(1, "countbench compare odd/1 odd/2 --format json 2>&- | python3 json_cases.py 'gpus[0][\"cases\"][:3]'"),
        "True\n");
    assert_string_equal(
        shell(0, "countbench compare odd/1 odd/2 --across-models --format json | python3 json_cases.py cases"),
        "True\n");
    assert_string_equal(
        shell(0,
              "countbench history odd --format json 2>&- | python3 json_cases.py 'models[0][\"eras\"][1][\"steps\"]'"),
        "True\n");
    write_text("junit_failures.py",
               "import sys, xml.etree.ElementTree as E\ns = E.parse(sys.stdin.buffer).find('testsuite')\n"
               "print(s.get('tests'), len(s), s.get('failures'), len(s.findall('*/failure')))");
    assert_string_equal(shell(1, "countbench compare odd/1 odd/2 --format junit 2>&- | python3 junit_failures.py"),
                        "41 41 4 4\n");
    assert_string_equal(shell(0, "countbench history odd --format junit 2>&- | python3 junit_failures.py"),
                        "3 3 2 2\n");
}

TEST(text_stays_text_in_markdown_and_csv)
{
    shell(0, "cp -r old a; cp -r new b; sed -i 's/^c0,/=1+1|<b>[x](y)@z,/' a/m*.csv b/m*.csv");
    assert_has(shell(1, "countbench compare a b --format csv"), "\n'=1+1|<b>");
    assert_has(shell(1, "countbench compare a b --format markdown"), "=1+1\\|&#60;b&#62;\\[x\\](y)&#64;z");
}

TEST(a_mutated_file_loads_or_is_refused_by_name)
{
    struct run old;
    uint64_t random = 8;
    int loaded = 0;
    shell(0, "cp -r new fuzzed");
    assert_int_equal(run_load("old", &old), STATUS_OK);
    for (int round = 0; round < 1000; round++) {
        struct path path = path_join("fuzzed", round % 4 ? MEASUREMENTS_FILE : ENVIRONMENT_FILE);
        size_t count, original;
        char *clean = read_file(path.text, &original), *bytes = memory_zeroed(original + 8, 1);
        memcpy(bytes, clean, count = original);
        mutate(bytes, &count, &random);
        write_file(path.text, bytes, count);
        struct run run;
        if (run_load("fuzzed", &run) == STATUS_OK) {
            struct comparison comparison = {.threshold_percent = 2};
            comparison_add(&comparison, &old, &run);
            comparison_judge(&comparison);
            assert_int_not_equal(comparison.status, STATUS_OK); /* no few bytes can hide three slower cases */
            comparison_free(&comparison);
            loaded++;
        } else {
            assert_has(failure_text(), path.text);
        }
        run_free(&run);
        write_file(path.text, clean, original);
        free(bytes);
        free(clean);
    }
    assert_true(loaded > 10);
    run_free(&old);
}

TEST(the_recorded_runs_open_whole_and_counted_right)
{
    struct collection runs = {0};
    int profiled = 0;
    assert_int_equal(collection_add(&runs, path_join(getenv("ROOT"), "results/reference").text), STATUS_OK);
    for (const struct run *run = runs.runs; run < runs.runs + runs.count; run++) {
        assert_null(run->incomplete);
        for (const struct record *r = run->records; r < run->records + run->count; r++) {
            const struct metric *made = record_metric(r, "launches_made"),
                                *atomics = record_metric(r, "global_atomic_instructions_per_event");
            assert_true(r->status <= CASE_SKIPPED);
            if (made)
                assert_near(record_metric(r, "launches_traced")->sum, made->sum, 0);
            if (atomics && text_equal(r->strategy, "global_atomic") && ++profiled)
                assert_near(atomics->most, 1 / 32.0, 1e-9); /* the known answer: one instruction a warp of events */
        }
    }
    assert_true(profiled > 0);
    collection_free(&runs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spreadsheets_copy_gives_the_same_verdict),
        cmocka_unit_test(damage_is_an_error_with_file_and_line),
        cmocka_unit_test(a_run_that_began_on_a_full_disk_is_incomplete_and_spoils_no_other),
        cmocka_unit_test(a_hash_that_r_has_rounded_comes_from_the_name),
        cmocka_unit_test(json_and_junit_parse_and_keep_text_as_text),
        cmocka_unit_test(text_stays_text_in_markdown_and_csv),
        cmocka_unit_test(a_mutated_file_loads_or_is_refused_by_name),
        cmocka_unit_test(the_recorded_runs_open_whole_and_counted_right),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
