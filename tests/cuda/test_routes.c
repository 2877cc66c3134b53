/* How `auto` chooses, given a card's limits. It needs no GPU. */
#include "tests/support/support.h"

#include "harness/device/cards.h"
#include "routes.h"

static const char *route(enum card_id card, uint32_t counters, uint64_t events)
{
    return route_name(&strategy_auto,
                      &(struct count_job){.events = events, .counters = counters, .device = cards[card].limits});
}

TEST(routes_change_where_the_cards_shared_memory_ends)
{
    assert_string_equal(route(CARD_H100, 100000, 1 << 28), "windows");
    assert_string_equal(route(CARD_H100, 60000, 1 << 28), "queued_windows");
    assert_string_equal(route(CARD_H100, 1 << 18, 1 << 28), "sampled");
    assert_string_equal(route(CARD_RTX3060, 50000, 1 << 28), "windows");
    assert_string_equal(route(CARD_RTX3060, 60000, 1 << 28), "sampled");
    assert_string_equal(route(CARD_T4, 30000, 1 << 28), "windows");
    assert_string_equal(route(CARD_T4, 40000, 1 << 28), "sampled");
    assert_string_equal(route(CARD_T4, COUNTERS_MAX, 1 << 28), "sampled");
}

TEST(few_events_do_not_pay_for_a_second_pass)
{
    assert_string_equal(route(CARD_H100, 4096, 1 << 13), "one_block");
    assert_string_equal(route(CARD_H100, 60000, 1 << 13), "aggregated");
    assert_string_equal(route(CARD_H100, 1 << 24, 1 << 17), "aggregated");
    assert_string_equal(route(CARD_T4, 1 << 24, 1 << 17), "stretches");
    assert_string_equal(route(CARD_H100, 1 << 24, 1 << 20), "stretches");
    assert_string_equal(route(CARD_RTX3060, 1 << 22, 1 << 22), "sampled");
}

TEST(a_batch_takes_more_windows_than_a_long_stream_would)
{
    assert_string_equal(route(CARD_H100, 1 << 18, 1 << 17), "aggregated");
    assert_string_equal(route(CARD_H100, 1 << 18, 1 << 22), "voted");
    assert_string_equal(route(CARD_H100, 1 << 18, 1 << 24), "voted");
    assert_string_equal(route(CARD_H100, 1 << 19, 1 << 22), "sampled");
    assert_string_equal(route(CARD_H100, 60000, 1 << 24), "windows");
    assert_string_equal(route(CARD_H100, 1 << 18, 1 << 26), "sampled");
    assert_string_equal(route(CARD_H100, 1 << 20, 1 << 22), "sampled");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_change_where_the_cards_shared_memory_ends),
        cmocka_unit_test(few_events_do_not_pay_for_a_second_pass),
        cmocka_unit_test(a_batch_takes_more_windows_than_a_long_stream_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
