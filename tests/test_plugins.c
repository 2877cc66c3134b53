/* --plugin, with a strategy for the CPU. */
#include "support/support.h"

#define SMALL "--device cpu --counters 2,3 --distribution uniform --events 999"

static void build(const char *file, const char *flags)
{
    shell(0, "cc -shared -fPIC -I$ROOT/kernels %s $ROOT/tests/plugins/serial.c -o '%s'", flags, file);
}

TEST(its_strategy_is_listed_verified_timed_ranked_and_plotted)
{
    build("my own.so", "");
    assert_has(shell(0, "countbench list --plugin 'my own.so' --plugin './my own.so'"), "\nserial ");
    assert_has(shell(0, "countbench verify --plugin 'my own.so' --device cpu --quick --strategy serial"), "serial");
    assert_has(shell(0, "countbench advise --plugin 'my own.so' --device cpu --counters 3 --events 999"), "serial");

    struct run run;
    shell(0, "countbench run --plugin 'my own.so' " SMALL " --processes 1 --out timed");
    load_only_run("timed", &run);
    assert_int_equal(first_record(&run, "serial")->status, CASE_OK);
    assert_true(first_record(&run, "serial")->time_ns > 0);
    run_free(&run);
    shell(0, "countbench plot timed --out drawn && grep -rl --include='*.svg' serial drawn");
}

TEST(its_miscount_is_caught)
{
    build("skips.so", "-DSTEP=2");
    assert_has(shell(STATUS_WRONG, "countbench verify --plugin skips.so --device cpu --quick --strategy serial"),
               "totals are wrong");
}

static void assert_refused(const char *file, const char *words)
{
    const char *said = shell(STATUS_USAGE, "countbench list --plugin %s", file);
    assert_has(said, text_f("--plugin %s: ", file).text);
    assert_has(said, words);
}

TEST(a_bad_file_is_refused_with_its_name_and_the_cause)
{
    build("good.so", "");
    build("future.so", "-DOTHER_VERSION=999");
    build("taken.so", "'-DNAME=\"cpu_atomic\"'");
    build("comma.so", "'-DNAME=\"a,b\"'");
    shell(0,
          "echo 'int other;' >text.c && cc -shared text.c -o other.so && head -c 2000 good.so >cut.so && : >empty.so");
    assert_refused("missing.so", "No such file");
    assert_refused(".", "not a file");
    assert_refused("text.c", "not a shared object");
    assert_refused("empty.so", "not a shared object");
    assert_refused("cut.so", "damaged");
    assert_refused("other.so", "no COUNTBENCH_PLUGIN line");
    assert_refused("future.so", "version 999");
    assert_refused("taken.so", "named cpu_atomic already");
    assert_refused("comma.so", "letters, digits and underscores");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_strategy_is_listed_verified_timed_ranked_and_plotted),
        cmocka_unit_test(its_miscount_is_caught),
        cmocka_unit_test(a_bad_file_is_refused_with_its_name_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
