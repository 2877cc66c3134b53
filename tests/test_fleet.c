/* fleet, and compare on folders. */
#include "support/support.h"
#include "support/synthetic.h"

#include "bench/planning/every_gpu.h"

/* GPU-1 and so on, whose speeds are spread evenly over this share either way. */
static void write_fleet(const char *folder, int cards, double spread, const char *driver)
{
    for (int i = 1; i <= cards; i++)
        RUN(text_f("%s/%d", folder, i).text, .uuid = text_f("GPU-%d", i).text, .driver = driver, .slowed = 40,
            .slowdown = spread * (2.0 * (i - 1) / (cards - 1) - 1));
}

TEST(fleet_names_the_slow_and_the_wrong_gpu)
{
    write_fleet("fleet", 3, 0, NULL);
    RUN("fleet/stale", .uuid = "GPU-3", .started = "2025-01-01T00:00:00Z", .slowed = 40, .slowdown = 1);
    shell(0, "countbench fleet fleet");
    RUN("fleet/4", .uuid = "GPU-4", .slowed = 6, .slowdown = 0.1);
    const char *output = shell(1, "countbench fleet fleet");
    assert_has(output, "GPU-4, Test GPU on host-of-GPU-4");
    assert_has(output, "slower on the family global");
    assert_has(output, "FAIL on 1 of 4 GPUs");
    assert_lacks(output, "GPU-2, Test GPU");
    output = shell(1, "sed -i '/^c7,/s/,ok,/,miscount,/' fleet/2/m*.csv; countbench fleet fleet 2>&- | "
                      "awk '$5 ~ /^GPU-/ && /^(FAIL|PASS) / {print $1, $5}'");
    assert_has(output, "FAIL GPU-2\nFAIL GPU-4\nPASS");
    assert_has(shell(3, "countbench fleet fleet/1"), "no other GPU of this model, driver and build");
}

TEST(a_card_is_judged_against_the_spread_between_cards)
{
    write_fleet("tight", 12, 0.006, NULL);
    assert_in_range(strtol(shell(0, "countbench fleet tight | wc -l"), NULL, 10), 1, 10);
    RUN("tight/slow", .uuid = "GPU-slow", .slowed = 40, .slowdown = 0.03);
    assert_has(shell(1, "countbench fleet tight"), "FAIL on 1 of 13 GPUs");

    RUN("tight/slow", .uuid = "GPU-slow", .slowed = 4, .slowdown = 0.115);
    shell(1, "sed -i -E '/^c(1[0-9]|20),/s/ok,[0-9.]+/ok,11000/' tight/slow/m*.csv; countbench fleet tight");

    write_fleet("wide", 12, 0.04, NULL);
    shell(0, "countbench fleet wide");
    RUN("wide/slow", .uuid = "GPU-slow", .slowed = 1, .slowdown = 0.3);
    assert_has(shell(1, "countbench fleet wide"), "FAIL on 1 of 13 GPUs");
}

TEST(another_cards_quirk_does_not_excuse_a_slow_case)
{
    write_fleet("quirky", 5, 0, NULL);
    RUN("quirky/1", .uuid = "GPU-1", .slowed = 1, .slowdown = 0.08);
    RUN("quirky/6", .uuid = "GPU-6", .slowed = 1, .slowdown = 0.25);
    assert_has(shell(1, "countbench fleet quirky"), "FAIL on 1 of 6 GPUs");
}

/* The cards that do not pass, of a fleet whose times are so many times the usual. The list ends with 0. */
static const char *named_among(const double *factors)
{
    shell(0, "rm -rf scaled");
    for (int i = 0; factors[i]; i++)
        RUN(text_f("scaled/%d", i).text, .uuid = text_f("GPU-%d", i).text, .slowed = 40, .slowdown = factors[i] - 1);
    return shell(1, "countbench fleet scaled 2>&- | sed -n 's/^GPU: .* GPU-\\([0-9]*\\),.*/\\1/p' | sort | xargs");
}

TEST(slow_cards_cannot_hide_behind_each_other_or_behind_a_fast_one)
{
    assert_string_equal(named_among((double[]){1, 1, 1, 1, 1.015, 1.035, 1.07, 1.14, 0}), "5 6 7\n");
    assert_string_equal(named_among((double[]){1, 1.5, 3, 0}), "1 2\n");
    assert_string_equal(named_among((double[]){1, 1, 1, 1.5, 1.5, 1.5, 1.5, 1.5, 0}), "3 4 5 6 7\n");
    assert_string_equal(named_among((double[]){1, 1, 1, 1.05, 1.05, 1.05, 1.05, 1.05, 0}), "3 4 5 6 7\n");
    assert_string_equal(named_among((double[]){0.98, 1, 1, 1, 1, 1, 1, 1.03, 0}), "7\n");
}

TEST(a_case_that_is_slow_in_most_processes_is_named)
{
    write_fleet("flaky", 8, 0, NULL);
    assert_has(shell(3, "sed -i -E '/^c3,.*,[1-4],ok/s/ok,[0-9.]+/ok,100000/' flaky/5/m*.csv; countbench fleet flaky"),
               "too noisy to be sure of: c3, ");
}

TEST(another_build_is_no_slow_card_and_one_process_will_do)
{
    for (int i = 1; i <= 4; i++)
        RUN(text_f("built/%d", i).text, .uuid = text_f("GPU-%d", i).text, .kernels = "a", .processes = 1);
    shell(0, "countbench fleet built");
    RUN("built/5", .uuid = "GPU-5", .kernels = "b", .recoded = 3, .slowed = 3, .slowdown = 1);
    assert_has(shell(3, "countbench fleet built"), "CANNOT JUDGE on 1 of 5 GPUs");
    RUN("built/5", .uuid = "GPU-5", .kernels = "a", .processes = 1, .slowed = 3, .slowdown = 1);
    assert_has(shell(1, "countbench fleet built"), "FAIL on 1 of 5 GPUs");
}

TEST(a_later_partial_run_hides_nothing)
{
    write_fleet("later", 4, 0, NULL);
    RUN("later/again", .uuid = "GPU-2", .started = "2026-06-01T00:00:00Z");
    assert_has(shell(3, "sed -i -E '/^(rows|c[1-9][0-9]?),/d' later/again/*.csv; countbench fleet later"),
               "39 missing");
    assert_has(shell(3, "sed -i '/^c7,/s/,ok,/,miscount,/' later/2/m*.csv; countbench fleet later"),
               "does not repeat c");
    RUN("later/again", .uuid = "GPU-2", .started = "2026-06-01T00:00:00Z");
    shell(0, "countbench fleet later");
}

TEST(folders_are_paired_by_uuid)
{
    RUN("before/1", .uuid = "GPU-1");
    RUN("before/2", .uuid = "GPU-2", .slowed = 40, .slowdown = 0.3);
    RUN("after/1", .uuid = "GPU-2", .slowed = 40, .slowdown = 0.3);
    assert_has(shell(3, "countbench compare before after"), "missing from the new results");
    assert_has(shell(3, "cp -r before/1 after/2; countbench compare before after"), "the same run as the old one");
    RUN("after/2", .uuid = "GPU-1");
    RUN("after/3", .uuid = "GPU-new");
    shell(0, "countbench compare before after");
    RUN("after/2", .uuid = "GPU-1", .slowed = 1, .slowdown = 0.1);
    assert_has(shell(1, "countbench compare before after"), "FAIL on 1 of 3 GPUs");
}

TEST(a_rollout_names_the_gpu_that_slowed_or_was_not_measured_again)
{
    write_fleet("old", 16, 0.05, "1");
    write_fleet("new", 16, 0.05, "2");
    shell(0, "countbench compare old new");
    RUN("new/1", .uuid = "GPU-1", .driver = "2", .slowed = 40, .slowdown = -0.04);
    assert_has(shell(1, "countbench compare old new"), "FAIL on 1 of 16 GPUs");
    RUN("new/1", .uuid = "GPU-1", .driver = "1", .slowed = 40, .slowdown = -0.05, .started = "2027-01-01T00:00:00Z");
    assert_has(shell(3, "countbench compare old new"), "still on driver 1");
}

TEST(a_mode_that_other_cards_show_is_no_slowdown)
{
    write_fleet("was", 8, 0, "1");
    write_fleet("is", 8, 0, "2");
    shell(1, "sed -i -E '/^c0,/s/ok,[0-9.]+/ok,9700/' was/1/m*.csv; countbench compare was is");
    shell(0, "sed -i -E '/^c0,.*,[12],ok/s/ok,[0-9.]+/ok,9700/' was/[2-8]/m*.csv is/[2-8]/m*.csv; countbench compare "
             "was is");
}

static struct label turns;

static enum status run_on_mock_gpu(const struct options *options)
{
    TEXT_APPEND(turns.text, "%d:%s ", options->device, options->draw_changes);
    return options->device == 0   ? FAIL(STATUS_MACHINE, "broken")
           : options->device == 2 ? FAIL(STATUS_WRONG, "miscounted")
                                  : STATUS_OK;
}

TEST(every_gpu_gets_its_turn_and_the_worst_decides)
{
    assert_int_equal(every_gpu_run(&(struct options){.draw_changes = "c"}, 4, run_on_mock_gpu), STATUS_WRONG);
    assert_string_equal(turns.text, "0:c/gpu-0 1:c/gpu-1 2:c/gpu-2 3:c/gpu-3 ");
    assert_has(failure_text(), "see GPU 0, 2");
}

TEST(every_gpu_is_never_the_cpu)
{
    assert_has(shell(2, "countbench verify --device all"), "--device: 'all' is not valid");
    assert_has(shell(4, "countbench run --device all --out never"), "GPU");
    shell(1, "test -e never");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fleet_names_the_slow_and_the_wrong_gpu),
        cmocka_unit_test(a_card_is_judged_against_the_spread_between_cards),
        cmocka_unit_test(another_cards_quirk_does_not_excuse_a_slow_case),
        cmocka_unit_test(slow_cards_cannot_hide_behind_each_other_or_behind_a_fast_one),
        cmocka_unit_test(a_case_that_is_slow_in_most_processes_is_named),
        cmocka_unit_test(another_build_is_no_slow_card_and_one_process_will_do),
        cmocka_unit_test(a_later_partial_run_hides_nothing),
        cmocka_unit_test(folders_are_paired_by_uuid),
        cmocka_unit_test(a_rollout_names_the_gpu_that_slowed_or_was_not_measured_again),
        cmocka_unit_test(a_mode_that_other_cards_show_is_no_slowdown),
        cmocka_unit_test(every_gpu_gets_its_turn_and_the_worst_decides),
        cmocka_unit_test(every_gpu_is_never_the_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
