/* The main job on the CPU device, from options to pictures. */
#include "support/support.h"

#include "harness/analysis/ranking.h"
#include "harness/device/select.h"

#include <unistd.h>

#define RUN_ALL "COUNTBENCH=$BUILD/sanitized/countbench COUNTBENCH_PLOTS=$PWD/plots $ROOT/run_all.sh "
#define TINY "--processes 1 --counters 8 --distribution zipf --source memory --events 999 "

TEST(run_all_measures_and_plots_from_any_directory)
{
    struct run run;
    assert_has(shell(0, RUN_ALL "--device cpu --quick --processes 2 --out 'my results' 2>/dev/null | tail -n 1"),
               "my results/CPU-");
    load_only_run("my results", &run);
    assert_null(run.incomplete);
    assert_string_equal(run_setting(&run, "device"), "cpu");
    for (const struct record *r = run.records; r < run.records + run.count; r++) {
        assert_int_equal(r->timed_count, 2);
        assert_true(r->status == CASE_OK || (r->status == CASE_LOSSY && r->exactness == RACY && r->events_lost > 0));
    }
    for (struct ranking ranking = {0}; ranking_next(&run, &ranking);) {
        assert_non_null(ranking.ceiling);
        assert_int_equal(ranking.count, 3); /* neither the racy one nor the ceiling */
    }
    run_free(&run);
    const char *pictures[] = {"counters-hot", "threads", "hit_rate", "events", "winners", "lost-counters"};
    for (size_t i = 0; i < LENGTH(pictures); i++)
        assert_has(shell(0, "cat plots/CPU-*/*/%s-*.svg", pictures[i]), "(no GPU)");
    assert_has(shell(0, "cat plots/CPU-*/*/index.html"), "These are CPU measurements");
}

TEST(filters_give_that_part_alone)
{
    struct run run;
    shell(0, "countbench run --device cpu " TINY "--strategy cpu_slots --counter-type u64 --out part");
    load_only_run("part", &run);
    assert_int_equal(run.count, 2);
    assert_non_null(run_find(&run, "cpu_slots/memory/zipf/k8/n999/u64"));
    assert_non_null(run_find(&run, "ceiling/memory/zipf/k8/n999/u64"));
    run_free(&run);
}

TEST(a_key_file_is_repeated_in_whole_copies)
{
    struct run run;
    write_file("k.bin", (uint16_t[]){7, 0, 300}, 6);
    shell(0, "countbench run --device cpu --quick --processes 1 --keys k.bin --key-format u16 --out keys");
    load_only_run("keys", &run);
    assert_near(run.records[0].workload.stream.counters, 301, 0);
    assert_near(run.records[0].events, 262143, 0);
    run_free(&run);
    shell(0, "countbench run --device cpu --quick --processes 1 --keys k.bin --key-format u16 --nonzero --out nonzero");
    load_only_run("nonzero", &run);
    assert_near(run.records[0].workload.stream.counters, 1, 0);
    run_free(&run);
    shell(0,
          "countbench run --device cpu --quick --processes 1 --keys k.bin --key-format u16 --counters 300 --out few");
    load_only_run("few", &run);
    assert_near(run.records[0].workload.stream.counters, 300, 0);
    run_free(&run);
}

#define ONCE "countbench run --device cpu --processes 1 --strategy cpu_private "

TEST(types_weights_and_graphs_reach_the_name_and_a_baseline)
{
    struct run run;
    shell(0, ONCE "--key-type u8,f32 --range -0.1,0.30000000000000004 --counters 300 --distribution hot --events 999 "
                  "--weights none,u32,f32 --accumulate --timing graph,queued,roundtrip --out typed");
    load_only_run("typed", &run);
    assert_int_equal(run.count, 2 * 2 * 3 * 3);
    for (const struct record *r = run.records; r < run.records + run.count; r++)
        assert_int_equal(r->status, CASE_OK);
    assert_non_null(run_find(&run, "cpu_private/memory/hot/k300/n999/u64/u8-keys/u32-weights/accumulate/graph"));
    assert_non_null(run_find(&run, "cpu_private/memory/hot/k300/n999/u32/u8-keys/accumulate/queued"));
    assert_non_null(run_find(&run, "cpu_private/memory/hot/k300/n999/f64/f32-keys/from-0.1/to0.30000000000000004/"
                                   "f32-weights/accumulate/roundtrip"));
    run_free(&run);
    shell(0, "countbench run --baseline typed/*/* --processes 1 --out again" ANY_VERDICT);
    assert_string_equal(shell(0, "cut -d, -f1 again/*/*/measurements.csv | sort -u >names && "
                                 "cut -d, -f1 typed/*/*/measurements.csv | sort -u | diff - names"),
                        "");
}

TEST(what_cannot_be_is_skipped_or_refused_with_the_reason)
{
    const char *skipped[][2] = {{"--key-type i64 --source generated --counters 8", "only plain u32 keys"},
                                {"--key-type u8 --counters 256 --hit-rate 0.5", "none can be a miss"},
                                {"--key-type f32 --counters 2^20 --range 1000,1001", "narrower than"}};
    for (size_t i = 0; i < LENGTH(skipped); i++) {
        assert_has(shell(3, ONCE "%s --out no%zu", skipped[i][0], i), "every strategy was skipped");
        assert_has(shell(0, "grep ,skipped, no%zu/*/*/meas*", i), skipped[i][1]);
    }
    shell(3, "countbench run --baseline no0/*/* --out still-no");
    shell(0, ONCE TINY "--strategy ceiling --out only-ceiling");
    assert_has(shell(2, ONCE "--counters 8 --range 0,2"), "--key-type f32");
    assert_has(shell(2, ONCE "--weights u32 --counter-type u32"), "summed in u64");
    assert_has(shell(2, ONCE "--counter-type f64"), "weights in f64");
}

TEST(without_gnuplot_the_results_are_kept)
{
    struct run run;
    shell(0, "mkdir bare && for tool in bash dirname readlink; do ln -s $(command -v $tool) bare; done");
    assert_has(shell(0, "PATH=$PWD/bare " RUN_ALL "--device cpu " TINY "--out \"Jo's \\$runs\" 2>said && cat said"),
               "gnuplot is not installed");
    load_only_run("Jo's $runs", &run);
    assert_null(run.incomplete);
    assert_has(run_setting(&run, "command"), " --events 999 --out 'Jo'\\''s $runs'");
    run_free(&run);
    assert_has(shell(0, "eval \"$(grep -o 'countbench plot .*' said) --out later\""), "later/index.html");
}

TEST(text_from_results_stays_text)
{
    shell(0, "countbench run --device cpu " TINY "--counters 8,9 --out hostile");
    write_text("edit.sed",
               "s|^gpu,.*|gpu,\"../`touch owned` <script>\"\"'\\\\ \xff\"|; s|,cpu_slots,|,<b>`touch owned`'x,|\n");
    shell(0, "LC_ALL=C sed -i -f edit.sed hostile/*/*/*.csv && countbench plot hostile --out safe");
    assert_string_equal(shell(0, "find . -name owned"), "");
    assert_string_equal(shell(1, "grep -rlE '<script>|<b>' safe"), "");
    assert_has(shell(0, "cat safe/*/*/counters-*.svg"), "&lt;b>`touch");
}

TEST(only_a_machine_with_no_sign_of_a_gpu_falls_back_to_the_cpu)
{
    if (target_sign_of_gpu("").text[0])
        skip();
    assert_has(shell(0, "$BUILD/countbench run " TINY), "No NVIDIA driver is installed, so this measures the CPU");
    assert_has(shell(4, "$BUILD/countbench run --device 0"), "there is no GPU 0");

    shell(0, "mkdir corrupt hollow && echo nonsense >corrupt/libcuda.so.1 && "
             "echo 'int nothing;' | cc -shared -xc - -o hollow/libcuda.so.1");
    assert_has(shell(4, "LD_LIBRARY_PATH=corrupt $BUILD/countbench run"), "library does not load");
    assert_has(shell(4, "LD_LIBRARY_PATH=hollow $BUILD/countbench run"), "cannot use GPU 0");

    shell(0, "mkdir -p root/sys/bus/pci/devices/0000:3b:00.0 && cd root/sys/bus/pci/devices/* && "
             "echo 0x10de >vendor && echo 0x040300 >class");
    assert_string_equal(target_sign_of_gpu("root").text, ""); /* NVIDIA's, but a sound card */
    write_text("root/sys/bus/pci/devices/0000:3b:00.0/class", "0x030200\n");
    assert_has(target_sign_of_gpu("root").text, "PCI bus at 0000:3b:00.0");
}

TEST(a_filter_value_that_matches_nothing_is_refused)
{
    static const char *const stored[][2] = {{"counters", "12345"},   {"events", "7"},         {"distribution", "hot"},
                                            {"source", "generated"}, {"counter-type", "u64"}, {"key-type", "u8"},
                                            {"weights", "f32"},      {"hit-rate", "0.5"},     {"threads", "3"},
                                            {"block", "64"},         {"timing", "wall"},      {"sweep", "small"},
                                            {"suite", "hazards"},    {"strategy", "cub"},     {"case", "c"}};
    shell(0, ONCE TINY "--out one");
    for (size_t i = 0; i < LENGTH(stored); i++) {
        struct label refusal = text_f("--%s: '%s' is in no case", stored[i][0], stored[i][1]);
        assert_has(shell(2, "countbench compare one one --%s %s", stored[i][0], stored[i][1]), refusal.text);
        assert_has(shell(2, "countbench run --baseline one/*/* --%s %s", stored[i][0], stored[i][1]), refusal.text);
    }
    assert_has(shell(2, "countbench compare one one --counters 8,12345"), "--counters: '12345' is in no case");
    shell(0, ONCE TINY "--counters 9 --out two; cp -R one/*/* two/older; sed -i s/^started,2/started,1/ two/older/e*");
    assert_has(shell(2, "countbench compare two two --counters 8,9"), "newest run of each GPU, --counters: '8'");

    assert_has(shell(2, ONCE "--sweep small --key-type i64,u8"), "--key-type: 'u8' is in no case");
    assert_has(shell(2, ONCE "--sweep small,events --key-type u8"), "--sweep: 'small' is in no case");
    assert_has(shell(2, "countbench advise --device cpu --counters 8 --strategy cpu_atomic,cpu_racy"), "'cpu_racy'");
    shell(0, ONCE TINY "--sweep counters,events --out repeated"); /* the second has only the cases of the first */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(run_all_measures_and_plots_from_any_directory),
        cmocka_unit_test(filters_give_that_part_alone),
        cmocka_unit_test(a_key_file_is_repeated_in_whole_copies),
        cmocka_unit_test(types_weights_and_graphs_reach_the_name_and_a_baseline),
        cmocka_unit_test(what_cannot_be_is_skipped_or_refused_with_the_reason),
        cmocka_unit_test(without_gnuplot_the_results_are_kept),
        cmocka_unit_test(text_from_results_stays_text),
        cmocka_unit_test(only_a_machine_with_no_sign_of_a_gpu_falls_back_to_the_cpu),
        cmocka_unit_test(a_filter_value_that_matches_nothing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
