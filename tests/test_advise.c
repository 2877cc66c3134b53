/* The `advise` command, on the CPU. */
#include "key_files.h"

#define ADVISE "countbench advise --device cpu --processes 1 "

TEST(advise_ranks_exact_strategies_at_the_users_size_and_leaves_nothing_behind)
{
    const char *output =
        shell(0, "mkdir tmp; seq 777 | TMPDIR=tmp countbench advise --device cpu --keys - --processes 2; rmdir tmp");
    assert_has(output, "778 counters, 777 events");
    assert_has(output, "kernels/cpu/cpu_private.c");
    assert_lacks(output, "racy");
    output =
        shell(0, "countbench advise --device cpu --counters 9 --events 1e3 --max-scratch 0 --in-kernel --processes 1");
    assert_has(output, "Use cpu_atomic.");
    assert_has(output, "is in kernels/cpu/cpu_atomic.c, to copy");
    assert_has(output, "Left out: cpu_private, cpu_slots: needs");
    assert_has(shell(2, "countbench advise --device cpu --counters 1,2"), "one workload");
    assert_has(shell(2, "countbench advise"), "--counters K");
}

TEST(a_workload_that_nothing_counts_gets_the_reason_and_no_table)
{
    const char *error = shell(3, ADVISE "--counters 2^20 --rows 2^20 2>&1 >answer");
    assert_has(error, "no exact strategy could count this workload (cpu_atomic: there must be from 1 to 2^30 counters");
    assert_has(shell(0, "cat answer"), "Left out: cpu_atomic, cpu_private, cpu_slots: there must be");
    assert_lacks(shell(0, "cat answer"), "Wall time");
    assert_lacks(shell(0, ADVISE "--counters 9 --events 99 --strategy cpu_atomic"), "marks a tie");
}

TEST(a_file_is_timed_in_its_own_type_and_any_conversion_is_told)
{
    static const char *const files[][3] = {
        {"|u1", "", "timed on u8 keys.\n"},
        {"<i8", "", "timed on i64 keys.\n"},
        {"<f4", "", "timed on f32 keys.\n"},
        {"<i2", "", "timed on u16 keys. The file's int16 keys are read as u16, which needs no conversion."},
        {"<f8", "", "timed on f64 keys.\n"},
        {">f8", "", "timed on f64 keys. The GPU code has no big-endian float64, so the keys are converted"},
        {"|u1", "--key-type u32", "timed on u32 keys. The file's uint8 keys are converted to u32 beforehand"},
    };
    for (size_t i = 0; i < LENGTH(files); i++) {
        write_npy("k.npy", files[i][0], "1,", (uint64_t[]){1}, (size_t)(files[i][0][2] - '0'));
        assert_has(shell(0, ADVISE "--strategy cpu_atomic --keys k.npy %s", files[i][1]), files[i][2]);
    }
    assert_has(shell(0, "echo 0 3 3 -1 | " ADVISE "--keys - --counters 4"), "not counted: 1 of 4 events");
    assert_has(shell(0, ADVISE "--counters 9 --events 99 --in-kernel --key-type u8"), "timed on u8 keys");
}

TEST(csv_is_one_table_of_plain_numbers)
{
    shell(0, ADVISE "--counters 9 --events 99 --max-scratch 0 --format csv --out kept >table");
    assert_string_equal(shell(0, "head -1 table"), "rank,strategy,time_ns,wall_time_ns,scratch_bytes,shared_bytes,"
                                                   "over_cpu_atomic,source,recommended,key_type,note\n");
    shell(0, "grep -Ex '1,cpu_atomic,[0-9.]+,[0-9.]+,0,,1,kernels/cpu/cpu_atomic.c,true,u32,' table");
    assert_string_equal(shell(0, "sed 1,2d table | cut -d, -f1,2,9"), ",cpu_private,false\n,cpu_slots,false\n");
}

TEST(the_keys_are_summed_up_in_the_jobs_own_terms)
{
    assert_has(shell(0, "echo 0 0 1 2 2 2 | " ADVISE "--keys - --rows 2"),
               "6 events hit 3 distinct keys, counting each row's apart; the top key, 2 in row 1, has 50.0%");
    assert_has(shell(0, "echo 0 7 8 9 | " ADVISE "--keys - --range 0,10 --counters 2"),
               "4 events hit 2 distinct bins; the top bin, 1, has 75.0%");
    assert_has(
        shell(0, "printf '0,1\\n1,2\\n1,2\\n' | " ADVISE "--keys - --dimensions 2 --column 1,2 --key-format csv"),
        "3 events hit 2 distinct cells; the top cell, 5, has 66.7%");
}

TEST(inside_a_kernel_events_are_simulated_and_a_file_gives_only_its_counters)
{
    const char *output = shell(0, ADVISE "--in-kernel --counters 99 --events 999 --distribution walk --weights f64 "
                                         "--shared-bytes 8KiB --threads 2");
    assert_has(output, "999 events, simulated");
    assert_has(output, "weights are timed as 32-bit ones");
    assert_has(output, "counter_ref<double> ref(totals, 99, 8192);");
    assert_lacks(output, "countbench_count");
    assert_has(shell(0, ADVISE "--source simulated --counters 9 --events 99"), "fit_to_launch(");

    write_text("t.csv", "x,w\n0.5,1.25\n7.5,-2\n7.25,1e3\n11,4\n");
    output =
        shell(0, ADVISE "--in-kernel --keys t.csv --column x --weight-column w --range 0,10 --counters 5 --rows 2");
    assert_has(output, "timed on u32 keys. Your kernel finds each event's counter itself");
    assert_has(output, "3 events hit 3 distinct keys");
    assert_has(output, "not counted: 1 of 4 events");
    assert_has(output, "counter_ref<double> ref(totals, 10);");
    assert_has(
        shell(0, "echo 1 -2 3 >w; echo 5 5 0 | " ADVISE "--in-kernel --keys - --weight-file w --weight-format text"),
        "sum_ref<uint64_t> ref(totals, 6);");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advise_ranks_exact_strategies_at_the_users_size_and_leaves_nothing_behind),
        cmocka_unit_test(a_workload_that_nothing_counts_gets_the_reason_and_no_table),
        cmocka_unit_test(a_file_is_timed_in_its_own_type_and_any_conversion_is_told),
        cmocka_unit_test(csv_is_one_table_of_plain_numbers),
        cmocka_unit_test(the_keys_are_summed_up_in_the_jobs_own_terms),
        cmocka_unit_test(inside_a_kernel_events_are_simulated_and_a_file_gives_only_its_counters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
