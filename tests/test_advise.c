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
    assert_has(output, "Use cpu_atomic: copy kernels/cpu/cpu_atomic.c");
    assert_has(output, "Left out: cpu_private, cpu_slots: needs");
    assert_has(shell(2, "countbench advise --device cpu --counters 1,2"), "one workload");
    assert_has(shell(2, "countbench advise"), "--counters K");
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

TEST(the_ending_compiles_and_describes_the_workload)
{
    static const char *const workloads[][3] = {
        {"--key-type i64", ".key_type = COUNTBENCH_I64, .total_type = COUNTBENCH_U32,",
         "countbench.bincount(keys.ravel(), length=9)\n```\n"},
        {"--weights u32 --accumulate",
         "COUNTBENCH_U64, .weight_type = COUNTBENCH_U32,\n    .flags = COUNTBENCH_ACCUMULATE,",
         "weights=weights.ravel(), length=9, out=totals)"},
        {"--key-type f32 --range -1,2.5", ".low = -1, .high = 2.5,", "histogram(keys, bins=9, range=(-1, 2.5))"},
        {"--keys k.f32 --weight-file k.f32", "COUNTBENCH_FLOAT_EDGES, .low = 0.5, .high = 3,",
         "range=numpy.float32([0.5, 3]), weights=weights)"},
    };
    write_file("k.f32", (float[]){0.5f, 3}, 8);
    write_text("call.c", "#include <countbench.h>\n#include <stdio.h>\nint cudaMalloc(void **memory, size_t bytes);\n"
                         "void call(void *keys, void *weights, void *totals, void *stream, uint64_t events) {\n"
                         "#include \"lines.c\"\n}\n");
    for (size_t i = 0; i < LENGTH(workloads); i++) {
        const char *output =
            shell(0, ADVISE "--counters 9 --events 99 --format markdown %s >answer; cat answer", workloads[i][0]);
        assert_has(output, "| rank | strategy |");
        assert_has(output, workloads[i][1]);
        assert_has(output, workloads[i][2]);
        shell(0, "sed -n '/^```c$/,/^```$/p' answer | grep -v '```' >lines.c && "
                 "cc -std=c99 -Wall -Werror -fsyntax-only -I$ROOT/lib call.c");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advise_ranks_exact_strategies_at_the_users_size_and_leaves_nothing_behind),
        cmocka_unit_test(a_file_is_timed_in_its_own_type_and_any_conversion_is_told),
        cmocka_unit_test(csv_is_one_table_of_plain_numbers),
        cmocka_unit_test(the_ending_compiles_and_describes_the_workload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
