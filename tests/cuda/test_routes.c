/* How `auto` chooses, given a card's limits. It needs no GPU. */
#include "tests/support/support.h"

#include "harness/device/cards.h"
#include "kernels/auto.h"

static enum route route(enum card_id card, uint32_t counters, uint64_t events)
{
    return auto_route(&(struct count_job){.events = events, .counters = counters, .device = cards[card].limits});
}

TEST(routes_change_where_the_cards_shared_memory_ends)
{
    assert_int_equal(route(CARD_H100, 100000, 1 << 28), BY_SHARED_MEMORY);
    assert_int_equal(route(CARD_H100, 1 << 18, 1 << 28), BY_ROWS);
    assert_int_equal(route(CARD_RTX3060, 50000, 1 << 28), BY_SHARED_MEMORY);
    assert_int_equal(route(CARD_RTX3060, 60000, 1 << 28), BY_ROWS);
    assert_int_equal(route(CARD_T4, 30000, 1 << 28), BY_SHARED_MEMORY);
    assert_int_equal(route(CARD_T4, 40000, 1 << 28), BY_ROWS);
    assert_int_equal(route(CARD_T4, COUNTERS_MAX, 1 << 28), BY_ROWS);
}

TEST(few_events_do_not_pay_for_a_second_pass)
{
    assert_int_equal(route(CARD_H100, 4096, 1 << 13), BY_ONE_BLOCK);
    assert_int_equal(route(CARD_H100, 60000, 1 << 13), BY_OWNERS);
    assert_int_equal(route(CARD_H100, 1 << 24, 1 << 17), BY_OWNERS);
    assert_int_equal(route(CARD_T4, 1 << 24, 1 << 17), BY_COMBINING);
    assert_int_equal(route(CARD_H100, 1 << 24, 1 << 20), BY_COMBINING);
    assert_int_equal(route(CARD_RTX3060, 1 << 22, 1 << 22), BY_ROWS);
}

TEST(a_batch_takes_more_windows_than_a_long_stream_would)
{
    assert_int_equal(route(CARD_H100, 1 << 18, 1 << 17), BY_OWNERS);
    assert_int_equal(route(CARD_H100, 1 << 18, 1 << 22), BY_SCOUTING);
    assert_int_equal(route(CARD_H100, 1 << 18, 1 << 24), BY_SCOUTING);
    assert_int_equal(route(CARD_H100, 1 << 19, 1 << 22), BY_ROWS);
    assert_int_equal(route(CARD_H100, 60000, 1 << 24), BY_SHARED_MEMORY);
    assert_int_equal(route(CARD_H100, 1 << 18, 1 << 26), BY_ROWS);
    assert_int_equal(route(CARD_H100, 1 << 20, 1 << 22), BY_ROWS);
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
