/* Verdicts on real runs: the recorded ones, and those of three more healthy H100s where ../shared has them. */
#include "support/support.h"

#include "harness/base/files.h"

#include <unistd.h>

static void unpack_cards(void)
{
    if (access(path_join(getenv("ROOT"), "../shared/cards/h100.tar.xz").text, R_OK) != 0)
        skip();
    shell(0, "test -d cards || tar -xf $ROOT/../shared/cards/h100.tar.xz");
}

/* Copies a run to `folder`, with the times of the rows that match multiplied. */
static void copy_slowed(const char *run, const char *folder, const char *pattern, double factor)
{
    shell(0,
          "to=$(echo %2$s) && mkdir -p $to && cp cards/*%1$s/* $to && awk -F, -v OFS=, 'NR > 1 && /%3$s/ && $21 {$21 "
          "*= %4$g} 1' "
          "cards/*%1$s/measurements.csv >$to/measurements.csv",
          run, folder, pattern, factor);
}

TEST(a_card_passes_against_itself_and_fails_when_slowed)
{
    unpack_cards();
    shell(0, "countbench compare cards/*061715 cards/*7c7f5f");
    shell(0, "countbench compare cards/*280e94 cards/*042ea6");
    copy_slowed("7c7f5f", "slowed", ".", 1.01);
    assert_has(shell(1, "countbench compare cards/*061715 slowed"), "1.0% slower overall");
    copy_slowed("7c7f5f", "slowed", "^partition.memory.zipf.k4096", 1.05);
    assert_has(shell(1, "countbench compare cards/*061715 slowed"), "FAIL: 1 of 787 cases is slower");
    assert_has(shell(1, "countbench compare cards/*061715 cards/*b2dc63"), "Likely cause: another card");
}

TEST(healthy_cards_pass_as_a_fleet_and_a_slowed_one_is_named_alone)
{
    unpack_cards();
    shell(0, "cp -r cards fleet && countbench fleet fleet");
    copy_slowed("b2dc63", "fleet/*b2dc63", ".", 1.03);
    assert_has(shell(1, "countbench fleet fleet"), "FAIL on 1 of 3 GPUs");
}

/* The number in the cell that follows these. */
static long cell_after(const char *table, const char *cells)
{
    assert_has(table, cells);
    return strtol(strstr(table, cells) + strlen(cells), NULL, 10);
}

/* False alarms are chance events, at the rates in docs/verdicts.md, so they get a bound. */
TEST(the_benchmark_of_verdicts_replays_the_recorded_runs)
{
    const char *output = shell(0, "$BUILD/false_alarms --trials 256 $ROOT/results/reference/*H100*");
    assert_in_range(cell_after(output, "| none | run --baseline | 256 |"), 254, 256);
    assert_has(output, "| 1% on every case | compare | 64 | 0 | 64 | 0 |");
    long rollouts_passed = cell_after(output, "\n| 4 | 16 |");
    assert_in_range(rollouts_passed, 15, 16);
    assert_has(output, text_f("\n| 4 | 16 | %ld | 16 | 16 | 16 |", rollouts_passed).text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_card_passes_against_itself_and_fails_when_slowed),
        cmocka_unit_test(healthy_cards_pass_as_a_fleet_and_a_slowed_one_is_named_alone),
        cmocka_unit_test(the_benchmark_of_verdicts_replays_the_recorded_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
