/* Which cases get more processes, on made-up times and a made-up clock. */
#include "support/support.h"

#include "harness/measure/stopping.h"

#include <math.h>

enum { CASES = 9, HOPELESS = 0, BY_HOST = 1, STEADY = 2 };

struct bench {
    struct moments log_times[CASES];
    struct noise noise[CASES];
    double clock_ns;
};

/* A case's times lie above and below its usual one in turn. A process takes a second. */
static enum status measure(void *context, const bool *chosen, unsigned processes)
{
    struct bench *bench = context;
    for (; processes--; bench->clock_ns += 1e9)
        for (size_t i = 0; i < CASES; i++) {
            if (chosen && !chosen[i])
                continue;
            double swing = i == HOPELESS ? 0.2 : i == BY_HOST ? 0.11 : 0.001;
            struct moments *times = &bench->log_times[i];
            moments_add(times, log(i == BY_HOST ? 9e3 : 1e6) + (fmod(times->count, 2) ? swing : -swing));
            noise_add(&bench->noise[i], 0, 1, i == BY_HOST ? 2000 : 300);
        }
    return STATUS_OK;
}

static double now_ns(void *context)
{
    return ((const struct bench *)context)->clock_ns;
}

static bool spoilt(void *context)
{
    (void)context;
    return false;
}

TEST(a_short_case_on_a_busy_host_gets_more_processes_beside_a_noisier_one)
{
    struct bench bench = {0};
    bool gates[CASES];
    size_t kin[CASES];
    for (size_t i = 0; i < CASES; i++) {
        gates[i] = true;
        kin[i] = i;
    }
    struct series series = {CASES, gates, kin, bench.log_times, bench.noise, &bench, measure, now_ns, spoilt};
    assert_int_equal(stopping_settle(&series), STATUS_OK);
    assert_int_equal(bench.log_times[STEADY].count, STOPPING_PROCESSES);
    assert_int_equal(bench.log_times[HOPELESS].count, STOPPING_PROCESSES + 10);
    assert_true(bench.log_times[BY_HOST].count >= 2 * STOPPING_PROCESSES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_case_on_a_busy_host_gets_more_processes_beside_a_noisier_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
