/* The two promises: what was released keeps working, and what it stored still opens. tests/released holds the evidence.
 */
#include "support/support.h"

#include "harness/base/files.h"

static void load_released(const char *name, struct run *run)
{
    load_only_run(path_join(getenv("ROOT"), text_f("tests/released/runs/%s", name).text).text, run);
    size_t rows = 0;
    for (size_t i = 0; i < run->count; i++)
        rows += run->records[i].row_count;
    assert_null(run->incomplete);
    assert_int_equal(rows, strtoul(run_setting(run, "rows"), NULL, 10));
    for (const struct record *r = run->records; r < run->records + run->count; r++) {
        struct workload counted = r->workload;
        counted.stream.events = (uint64_t)r->events;
        if (record_is_counting(r))
            assert_string_equal(text_f("%s/%s", r->strategy, workload_name(&counted).text).text, r->name);
    }
}

TEST(a_gpu_run_in_format_1_opens_whole_and_is_drawn)
{
    struct run run;
    load_released("gpu", &run);
    const struct record *shortened = run_find(&run, "global_atomic/memory/hot/k256/n1048576/u32");
    assert_int_equal(shortened->workload.stream.events, 1 << 28);
    assert_non_null(record_metric(shortened, "launches_traced"));
    assert_int_equal(run_find(&run, "ceiling/generated/uniform/k256/n67108864/u32/jit")->workload.code, CODE_JIT);
    assert_int_equal(run_find(&run, "hazards/float_add")->status, CASE_LOSSY);
    run_free(&run);
    shell(0, "countbench plot $ROOT/tests/released/runs --out drawn");
}

TEST(a_run_on_a_key_file_in_format_1_is_still_a_baseline_even_if_rounded)
{
    struct run run;
    load_released("keys", &run);
    assert_int_not_equal(run.records->workload.keys_hash, 0);
    run_free(&run);
    const char *output =
        shell(0, "cp -r $ROOT/tests/released/runs/keys old && chmod -R u+w old && seq 50 >k.txt && "
                 "sed -i 's/,123456,123456,/,1.23E+05,1.23E+05,/' old/measurements.csv && "
                 "countbench run --baseline old --keys k.txt --processes 2 --out new >said 2>&1" ANY_VERDICT "; "
                 "cut -d, -f1-18 new/*/*/measurements.csv | sort -u >now && "
                 "cut -d, -f1-18 $ROOT/tests/released/runs/keys/measurements.csv | sort -u | diff - now");
    assert_string_equal(output, "");
    shell(0, "head -n 1 new/*/*/measurements.csv | grep -qF $(head -n 1 old/measurements.csv)");
}

TEST(the_released_examples_build_as_their_manual_says)
{
    const char *nvcc = getenv("NVCC");
    if (!nvcc || !*nvcc)
        skip();
    /* A copy of the tree with its objects, so that make compiles only what is new. */
    shell(0, "mkdir -p tree/build && cd tree && (cd $ROOT && tar -c --exclude ./build --exclude ./plots "
             "--exclude ./results ./*) | tar -x && cp -a $BUILD/bench $BUILD/harness $BUILD/kernels $BUILD/lib "
             "$BUILD/*.flags build && "
             "cp $ROOT/tests/released/examples/* examples");
    assert_string_equal(shell(0, "cd tree && cp examples/bank_copies.cu kernels && "
                                 "sed -i '/^GPU(auto)/a GPU(bank_copies)' kernels/registry.def && "
                                 "make bench >made && grep '^nvcc' made"),
                        "nvcc kernels/bank_copies.cu\n");
    assert_has(shell(0, "tree/build/countbench list"), "\nbank_copies ");
    shell(0, "cd tree && bash -c '$NVCC -std=c++20 -O3 -arch=native -Ikernels examples/own_kernel.cu -o own_kernel & "
             "$NVCC -std=c++20 -O3 -arch=native -Ikernels examples/call_auto.c "
             "kernels/{auto,shared_atomic,shared_windows,limits}.cu -o call_auto && wait $!'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_run_in_format_1_opens_whole_and_is_drawn),
        cmocka_unit_test(a_run_on_a_key_file_in_format_1_is_still_a_baseline_even_if_rounded),
        cmocka_unit_test(the_released_examples_build_as_their_manual_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
