/* Finding where a strategy changes its route or its layout. */
#include "support/support.h"

#include "harness/verify/plan_turns.h"

/* One window of 50000 counters, two, then a second pass; and a single block for few events. */
static const char *plan_windows(const struct count_job *job, struct count_plan *plan)
{
    uint32_t windows = (job->counters + 49999) / 50000;
    *plan = (struct count_plan){job->events <= 12345 ? 1 : 100, 1024, (size_t)job->counters / windows * 4, 0, 0};
    if (windows > 2)
        *plan = (struct count_plan){plan->blocks, 1024, 200000, 2 * job->events, 0};
    plan->route = job->events < 99999 ? 1 : 2; /* which the rest of the plan does not show */
    return job->counters > 777777 ? "too many" : NULL;
}

static void assert_turns(enum plan_axis axis, struct count_job job, const uint64_t *sizes, size_t count)
{
    struct plan_turns turns = plan_turns_find(&(struct strategy){.plan = plan_windows}, job, axis);
    assert_int_equal(turns.count, count);
    assert_memory_equal(turns.sizes, sizes, count * sizeof *sizes);
    free(turns.sizes);
}

TEST(turns_are_found_to_the_counter_and_the_event)
{
    assert_turns(ALONG_COUNTERS, (struct count_job){.counters = 1 << 24, .events = 1 << 20},
                 (uint64_t[]){50000, 50001, 100000, 100001, 777777, 777778}, 6);
    assert_turns(ALONG_EVENTS, (struct count_job){.counters = 9, .events = 1 << 20},
                 (uint64_t[]){12345, 12346, 99998, 99999}, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(turns_are_found_to_the_counter_and_the_event)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
