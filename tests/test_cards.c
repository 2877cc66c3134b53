/* Other cards, older drivers and toolkits, and shared machines. The CPU, or a script, stands in for the hardware. */
#include "support/support.h"

#include "harness/measure/supervisor.h"
#include "harness/workload/reference.h"

#include <unistd.h>

TEST(a_card_is_found_however_it_is_spelt)
{
    const struct card *card;
    assert_int_equal(card_find("RTX 3060", &card), STATUS_OK);
    assert_ptr_equal(card, &cards[CARD_RTX3060]);
    assert_has(shell(2, "countbench verify --like rtx306"),
               "'rtx306' is not valid; the valid values are t4, a100, rtx3060");
    assert_has(shell(2, "countbench verify --device cpu --like T4"), "on the CPU");
}

TEST(imitation_raises_nothing_and_keeps_the_hardware_ids)
{
    struct device_limits h100 = cards[CARD_H100].limits;
    struct device_limits t4 = card_limits_within(&cards[CARD_T4], h100);
    struct device_limits rtx5090 = card_limits_within(&cards[CARD_RTX5090], h100);
    assert_memory_equal(&t4, &((struct device_limits){75, 40, 132, 64, 1024, 65536, 65536, 4 << 20}), sizeof t4);
    assert_memory_equal(&rtx5090, &((struct device_limits){90, 132, 132, 64, 1536, 101376, 102400, 50 << 20}),
                        sizeof t4);
}

static struct target cpu_with_facts(const char *driver, const char *toolkit, const char *code)
{
    struct target target = {.device = &device_cpu, .facts.memory_bytes = 1 << 30};
    device_fact(&target.facts, "driver_cuda_version", "%s", driver);
    device_fact(&target.facts, "toolkit_version", "%s", toolkit);
    device_fact(&target.facts, "code", "%s", code);
    return target;
}

struct pass {
    const struct bench_case *first;
    struct outcome outcomes[4];
    size_t count;
};

static enum status keep_outcome(void *context, const struct bench_case *c, const struct outcome *outcome)
{
    struct pass *pass = context;
    pass->outcomes[c - pass->first] = *outcome;
    pass->count++;
    return STATUS_OK;
}

static enum status run_pass(const struct target *target, enum purpose purpose, struct case_list list, struct pass *pass)
{
    struct reference_set references;
    struct measure_settings settings = {.purpose = purpose, .scratch_bytes_max = 1ull << 40, .timeout_s = 60};
    *pass = (struct pass){.first = list.cases};
    assert_int_equal(references_make(&references, &list, target->facts.memory_bytes), STATUS_OK);
    enum status status = supervise_pass(&(struct supervision){target, settings, keep_outcome, pass}, &list);
    references_free(&references);
    return status;
}

extern const struct strategy strategy_cpu_atomic;

static struct bench_case small_case(void)
{
    return (struct bench_case){.strategy = &strategy_cpu_atomic,
                               .workload.stream = {.counters = 8, .hit_rate = 1, .events = 1000}};
}

TEST(an_older_driver_skips_only_the_jit_cases)
{
    struct pass pass;
    struct bench_case cases[] = {small_case(), small_case()};
    cases[1].workload.code = CODE_JIT;
    struct target older = cpu_with_facts("12.9", "12.10", "machine code"),
                  newer = cpu_with_facts("13.0", "12.9", "JIT");
    assert_int_equal(run_pass(&older, TO_CHECK, (struct case_list){cases, 2}, &pass), STATUS_OK);
    assert_int_equal(pass.outcomes[0].status, CASE_OK);
    assert_int_equal(pass.outcomes[1].status, CASE_SKIPPED);
    assert_has(pass.outcomes[1].note, "supports CUDA 12.9 and cannot compile the PTX of toolkit 12.10");
    assert_int_equal(run_pass(&newer, TO_CHECK, (struct case_list){cases, 2}, &pass), STATUS_OK);
    assert_int_equal(pass.outcomes[1].status, CASE_OK);
}

TEST(an_older_driver_refuses_at_once_where_all_code_is_ptx)
{
    struct target with_code = cpu_with_facts("13.0", "13.1", "machine code"),
                  without = cpu_with_facts("13.0", "13.1", "JIT");
    assert_int_equal(target_check_code(&with_code, true), STATUS_MACHINE);
    assert_has(failure_text(), "--jit");
    assert_int_equal(target_check_code(&without, false), STATUS_MACHINE);
    assert_has(failure_text(), "CUDA_ARCH");
}

static enum status blocked_timer(double *time_ns)
{
    *time_ns = 0;
    return FAIL(STATUS_MACHINE, "launches are blocking");
}

TEST(a_timer_that_cannot_work_ends_the_pass_before_any_case)
{
    struct pass pass;
    struct device blocked = device_cpu;
    struct target target = {.device = &blocked, .facts.memory_bytes = 1 << 30};
    struct bench_case cases[] = {small_case(), small_case()};
    blocked.stop_timer = blocked_timer;
    assert_int_equal(run_pass(&target, TO_TIME, (struct case_list){cases, 2}, &pass), STATUS_MACHINE);
    assert_has(failure_text(), "launches are blocking");
    assert_int_equal(pass.count, 0);

    assert_int_equal(run_pass(&target, TO_CHECK, (struct case_list){cases, 2}, &pass), STATUS_OK);
    cases[0].workload.timing = TIMING_WALL;
    assert_int_equal(run_pass(&target, TO_TIME, (struct case_list){cases, 1}, &pass), STATUS_OK);
    assert_int_equal(pass.outcomes[0].status, CASE_OK);
}

TEST(what_the_toolkit_lacks_is_a_skipped_row)
{
    struct pass pass;
    struct target target = cpu_with_facts("", "", "");
    struct probe probe = {.about.name = "new", .unavailable = "needs CUDA 12.4 or newer"};
    struct bench_case c = {.strategy = &probe.about, .probe = &probe, .suite = "hazards"};
    assert_int_equal(run_pass(&target, TO_TIME, (struct case_list){&c, 1}, &pass), STATUS_OK);
    assert_int_equal(pass.outcomes[0].status, CASE_SKIPPED);
    assert_string_equal(pass.outcomes[0].note, "needs CUDA 12.4 or newer");
}

static enum status describe_crowd(__attribute__((unused)) int index, struct device_facts *facts)
{
    device_fact(facts, "other_processes", "2");
    device_fact(facts, "graphics_processes", "1");
    return STATUS_OK;
}

TEST(processes_that_came_during_a_run_are_found_at_its_end)
{
    struct device joined = {.describe = describe_crowd};
    struct target target = {.device = &joined};
    assert_int_equal(target_closing_facts(&target).count, 0);
    device_fact(&target.facts, "other_processes", "0");
    device_fact(&target.facts, "graphics_processes", "0");
    struct device_facts closing = target_closing_facts(&target);
    assert_string_equal(device_fact_value(&closing, "other_processes_at_end"), "2");
    assert_string_equal(device_fact_value(&closing, "graphics_processes_at_end"), "1");
}

static void *allocate_little(size_t bytes)
{
    return bytes > 32 << 20 ? NULL : device_cpu.allocate(bytes);
}

TEST(the_whole_memory_decides_what_is_skipped)
{
    struct pass pass;
    struct device crowded = device_cpu;
    struct target target = {.device = &device_cpu, .facts.memory_bytes = 64 << 20};
    struct bench_case cases[] = {small_case(), small_case()};
    cases[0].workload.stream.counters = 3 << 20; /* 12 bytes each, with the right answer */
    cases[1].workload.stream.counters = 5 << 20;
    assert_int_equal(run_pass(&target, TO_CHECK, (struct case_list){cases, 2}, &pass), STATUS_OK);
    assert_int_equal(pass.outcomes[0].status, CASE_OK);
    assert_int_equal(pass.outcomes[1].status, CASE_SKIPPED);
    assert_has(pass.outcomes[1].note, "may take 48 MiB of this device's 64 MiB");

    crowded.allocate = allocate_little;
    target = (struct target){.device = &crowded, .facts.memory_bytes = 1 << 30};
    assert_int_equal(run_pass(&target, TO_CHECK, (struct case_list){cases, 2}, &pass), STATUS_OK);
    assert_int_equal(pass.outcomes[0].status, CASE_OK);
    assert_has(pass.outcomes[1].note, "too little free memory");
}

TEST(verify_says_what_a_lack_of_free_memory_left_unchecked)
{
    assert_has(shell(3, "ASAN_OPTIONS=$ASAN_OPTIONS:max_allocation_size_mb=100 "
                        "countbench-faulty verify --device cpu --quick --strategy hoards 2>/dev/null"),
               "cases were skipped only because the device has too little free memory");
    assert_lacks(shell(3, "countbench-faulty verify --device cpu --quick --strategy hoards --max-scratch 1000"),
                 "free memory");
}

/* It would take 2.4 s for 2^24 events, which a watchdog does not allow. A launch so long is cut off, and miscounts. */
static int launch_slowly(const struct count_job *job, const struct count_plan *plan)
{
    if (job->events >= 1 << 22)
        return 0;
    usleep((useconds_t)(job->events / 7));
    return strategy_cpu_atomic.launch(job, plan);
}

TEST(under_a_watchdog_a_long_launch_is_foreseen_and_never_made)
{
    struct pass pass;
    struct strategy slow = strategy_cpu_atomic;
    struct target target = {.device = &device_cpu, .facts.memory_bytes = 1 << 30};
    struct bench_case cases[] = {small_case(), small_case()};
    slow.launch = launch_slowly;
    cases[0].strategy = &slow;
    cases[0].workload.stream.events = 1 << 24;
    cases[1].workload.stream.events = (1 << 20) + 1;
    cases[1].workload.stream.hit_rate = 0.01;
    cases[1].workload.threads = 1;
    assert_int_equal(run_pass(&target, TO_CHECK, (struct case_list){cases, 1}, &pass), STATUS_OK);
    assert_int_equal(pass.outcomes[0].status, CASE_MISCOUNT);

    device_fact(&target.facts, "watchdog", "on");
    assert_int_equal(run_pass(&target, TO_CHECK, (struct case_list){cases, 2}, &pass), STATUS_OK);
    assert_int_equal(pass.outcomes[0].status, CASE_SKIPPED);
    assert_has(pass.outcomes[0].note, "watchdog");
    assert_int_equal(pass.outcomes[1].status, CASE_OK);
}

/* What toolkit.mk chooses, given the toolkit's release and architectures, and the visible cards. */
static const char *architectures(int status, const char *release, const char *known, const char *visible)
{
    write_text("Makefile", "include $(ROOT)/toolkit.mk\nall: ; @printf '%s' '$(ARCHS)'\n");
    shell(0, "mkdir -p bin; touch bin/nvcc bin/nvidia-smi; chmod +x bin/*");
    write_text("bin/nvcc",
               text_f("#!/bin/sh\nif [ $1 = --version ]; then echo 'Cuda compilation tools, release %s, V0'\n"
                      "else printf 'compute_%%s\\n' %s; fi\n",
                      release, known)
                   .text);
    write_text("bin/nvidia-smi", text_f("#!/bin/sh\nprintf '%%s\\n' %s\n", visible).text);
    return shell(status, "PATH=$PWD/bin:$PATH make -s NVCC=$PWD/bin/nvcc CUDA_ARCH=");
}

TEST(a_card_that_the_toolkit_does_not_know_does_not_break_the_build)
{
    const char *of_12 = "50 52 60 61 70 72 75 80 86 87 89 90", *of_13 = "75 80 86 87 88 89 90 100 110 103 120 121";
    assert_string_equal(architectures(0, "13.0", of_13, "8.9 6.1 7.0 8.9 '[N/A]'"), "89");
    assert_string_equal(architectures(0, "13.0", of_13, "12.0 10.3 7.5"), "75 103 120");
    assert_string_equal(architectures(0, "12.0", of_12, "6.1 8.6 3.5"), "86");
    assert_string_equal(architectures(0, "12.0", of_12, "12.0"), "90");
    assert_string_equal(architectures(0, "12.0", of_12, "6.1"), "");
    assert_has(architectures(2, "11.8", of_12, "8.6"), "12.0 or newer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_card_is_found_however_it_is_spelt),
        cmocka_unit_test(imitation_raises_nothing_and_keeps_the_hardware_ids),
        cmocka_unit_test(an_older_driver_skips_only_the_jit_cases),
        cmocka_unit_test(an_older_driver_refuses_at_once_where_all_code_is_ptx),
        cmocka_unit_test(a_timer_that_cannot_work_ends_the_pass_before_any_case),
        cmocka_unit_test(what_the_toolkit_lacks_is_a_skipped_row),
        cmocka_unit_test(processes_that_came_during_a_run_are_found_at_its_end),
        cmocka_unit_test(the_whole_memory_decides_what_is_skipped),
        cmocka_unit_test(verify_says_what_a_lack_of_free_memory_left_unchecked),
        cmocka_unit_test(under_a_watchdog_a_long_launch_is_foreseen_and_never_made),
        cmocka_unit_test(a_card_that_the_toolkit_does_not_know_does_not_break_the_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
