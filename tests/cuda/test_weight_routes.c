/* How weighted `auto` chooses, and what the weighted strategies ask for, given a card's limits. It needs no GPU. */
#include "tests/support/support.h"

#include "harness/device/cards.h"
#include "routes.h"

extern const struct strategy strategy_weighted_auto, strategy_weighted_reproducible;

static struct count_job job_of(enum card_id card, enum weight_type weights, uint32_t counters, uint64_t events)
{
    return (struct count_job){.events = events,
                              .counters = counters,
                              .counter_type = sum_type(weights, COUNTER_U32),
                              .device = cards[card].limits,
                              .weight_type = weights};
}

static const char *route(enum card_id card, enum weight_type weights, uint32_t counters, uint64_t events)
{
    struct count_job job = job_of(card, weights, counters, events);
    return route_name(&strategy_weighted_auto, &job);
}

static struct count_plan plan_of(const struct strategy *strategy, struct count_job job)
{
    struct count_plan plan = {0};
    assert_null(strategy->plan(&job, &plan));
    return plan;
}

TEST(doubles_outgrow_the_windows_before_floats)
{
    assert_string_equal(route(CARD_H100, WEIGHTS_F64, 16384, 1 << 27), "windows");
    assert_string_equal(route(CARD_H100, WEIGHTS_F32, 100000, 1 << 27), "windows");
    assert_string_equal(route(CARD_H100, WEIGHTS_F64, 100000, 1 << 27), "cached_or_partition");
    assert_string_equal(route(CARD_T4, WEIGHTS_F32, 100000, 1 << 27), "cached_or_partition");
}

TEST(partitioning_needs_many_events_and_not_too_many_totals)
{
    assert_string_equal(route(CARD_H100, WEIGHTS_F32, 1 << 24, 1 << 13), "direct");
    assert_string_equal(route(CARD_H100, WEIGHTS_F32, 1 << 24, 1 << 20), "cached");
    assert_string_equal(route(CARD_H100, WEIGHTS_F32, 1 << 24, 1 << 27), "cached_or_partition");
    assert_string_equal(route(CARD_H100, WEIGHTS_F32, COUNTERS_MAX, 1 << 30), "cached");
}

TEST(several_dimensions_are_partitioned_only_beyond_l2)
{
    for (uint32_t side = 1024; side <= 4096; side *= 4) {
        struct count_job job = job_of(CARD_H100, WEIGHTS_F32, side * side, 1 << 26);
        job.dimension_count = 2;
        job.dimensions[0] = job.dimensions[1] = (struct dimension){.stride = 1, .counters = side};
        assert_string_equal(route_name(&strategy_weighted_auto, &job), side == 1024 ? "tiles" : "cached_or_partition");
    }
}

TEST(every_weighted_job_has_a_plan_within_the_cards_limits)
{
    for (enum card_id card = 0; card < CARDS; card++)
        for (int weights = WEIGHTS_NONE + 1; weights < WEIGHT_TYPES; weights++)
            for (uint64_t counters = COUNTERS_MAX; counters; counters = counters * 4 / 5)
                for (uint64_t events = 1; events >> 36 == 0; events *= 7) {
                    struct count_job job = job_of(card, (enum weight_type)weights, (uint32_t)counters, events);
                    struct count_plan plan = plan_of(&strategy_weighted_auto, job);
                    assert_in_range(plan.shared_bytes, 0, job.device.shared_bytes_per_block);
                    assert_in_range(plan.scratch_bytes, 0, 11 * events + (32 << 20));
                    if (job.counter_type != COUNTER_F64)
                        continue;
                    plan = plan_of(&strategy_weighted_reproducible, job);
                    assert_in_range(plan.shared_bytes, 1, job.device.shared_bytes_per_block);
                    assert_in_range(plan.scratch_bytes, 1, 268 << 20);
                }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(doubles_outgrow_the_windows_before_floats),
        cmocka_unit_test(partitioning_needs_many_events_and_not_too_many_totals),
        cmocka_unit_test(several_dimensions_are_partitioned_only_beyond_l2),
        cmocka_unit_test(every_weighted_job_has_a_plan_within_the_cards_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
