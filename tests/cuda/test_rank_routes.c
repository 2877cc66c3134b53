/* How `auto` chooses among the routes that give ranks, given a card's limits. It needs no GPU. */
#include "tests/support/support.h"

#include "harness/device/cards.h"
#include "routes.h"

#include <string.h>

extern const struct strategy strategy_ranks_auto;

static struct count_job ranked(enum card_id card, enum rank_order order, uint32_t counters, uint64_t events)
{
    return (struct count_job){
        .events = events, .counters = counters, .device = cards[card].limits, .rank_order = order};
}

static const char *route(struct count_job job)
{
    return route_name(&strategy_ranks_auto, &job);
}

TEST(routes_change_where_the_cards_shared_memory_ends)
{
    assert_string_equal(route(ranked(CARD_H100, RANKS_ANY, 20000, 1 << 27)), "tiles");
    assert_string_equal(route(ranked(CARD_T4, RANKS_ANY, 20000, 1 << 27)), "hashed_tiles");
    assert_string_equal(route(ranked(CARD_H100, RANKS_STABLE, 2000, 1 << 27)), "look_back");
    assert_string_equal(route(ranked(CARD_T4, RANKS_STABLE, 2000, 1 << 27)), "count_and_scan");
    assert_string_equal(route(ranked(CARD_H100, RANKS_STABLE, 50000, 1 << 27)), "count_and_scan");
    assert_string_equal(route(ranked(CARD_T4, RANKS_STABLE, 50000, 1 << 27)), "sort");
}

TEST(narrow_keys_pay_only_for_the_counters_that_they_can_name)
{
    struct count_job job = ranked(CARD_H100, RANKS_STABLE, 1 << 20, 1 << 27);
    assert_string_equal(route(job), "sort");
    job.key_type = KEY_I16;
    assert_string_equal(route(job), "count_and_scan");
    job.key_type = KEY_U8;
    assert_string_equal(route(job), "look_back");
}

/* The last block would overwrite the totals that the others go on from. */
TEST(only_a_lone_block_recounts_when_accumulating)
{
    struct count_job job = ranked(CARD_H100, RANKS_STABLE, 256, 0);
    job.counter_type = COUNTER_U64, job.accumulate = true, job.route = 1;
    while (strcmp(strategy_ranks_auto.routes[job.route - 1], "recount") != 0)
        job.route++;
    unsigned planned = 0;
    for (; job.events < UINT64_C(1) << 34; job.events = job.events * 3 / 2 + 1) {
        struct count_plan plan = {0};
        if (strategy_ranks_auto.plan(&job, &plan))
            continue;
        assert_int_equal(plan.blocks, 1);
        planned++;
    }
    assert_true(planned > 20);
}

TEST(every_job_has_a_route_and_only_stable_ranks_need_scratch)
{
    for (enum card_id card = 0; card < CARDS; card++)
        for (uint64_t counters = 1; counters <= COUNTERS_MAX; counters += counters / 4 + 1)
            for (uint64_t events = 0; events < UINT64_C(1) << 34; events = 2 * events + 1)
                for (unsigned kind = 0; kind < 4; kind++) {
                    struct count_job job = ranked(card, kind & 1 ? RANKS_STABLE : RANKS_ANY, counters, events);
                    struct count_plan plan = {0};
                    job.counter_type = kind & 2 || events > UINT32_MAX ? COUNTER_U64 : COUNTER_U32;
                    job.accumulate = kind & 2;
                    assert_null(strategy_ranks_auto.plan(&job, &plan));
                    assert_true(plan.shared_bytes <= job.device.shared_bytes_per_block);
                    assert_true(plan.scratch_bytes <= (job.rank_order == RANKS_ANY ? 0 : 512 << 20));
                }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_change_where_the_cards_shared_memory_ends),
        cmocka_unit_test(narrow_keys_pay_only_for_the_counters_that_they_can_name),
        cmocka_unit_test(only_a_lone_block_recounts_when_accumulating),
        cmocka_unit_test(every_job_has_a_route_and_only_stable_ranks_need_scratch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
