/* How `auto` chooses, given a card's limits. It needs no GPU. */
#include "tests/support/support.h"

#include "kernels/auto.h"

static const struct device_limits h100 = {90, 132, 132, 64, 2048, 232448, 233472, 50 << 20};
static const struct device_limits rtx3060 = {86, 28, 28, 48, 1536, 101376, 102400, 3 << 20};

static enum route route(struct device_limits device, uint32_t counters, uint64_t events)
{
    return auto_route(&(struct count_job){.events = events, .counters = counters, .device = device});
}

TEST(routes_change_where_the_cards_shared_memory_ends)
{
    assert_int_equal(route(h100, 58112, 1 << 28), BY_SHARED_ATOMIC);
    assert_int_equal(route(h100, 58113, 1 << 28), BY_WINDOWS);
    assert_int_equal(route(h100, 1 << 18, 1 << 28), BY_PACKED);
    assert_int_equal(route(h100, 1 << 24, 1 << 28), BY_PARTITION);
    assert_int_equal(route(rtx3060, 25344, 1 << 28), BY_SHARED_ATOMIC);
    assert_int_equal(route(rtx3060, 25345, 1 << 28), BY_WINDOWS);
    assert_int_equal(route(rtx3060, 60000, 1 << 28), BY_PACKED);
    assert_int_equal(route(rtx3060, 1 << 20, 1 << 28), BY_PARTITION);
}

TEST(few_events_do_not_pay_for_a_second_pass)
{
    assert_int_equal(route(h100, 1 << 18, 1 << 20), BY_CACHE);
    assert_int_equal(route(h100, 1 << 24, 1 << 20), BY_CACHE);
    assert_int_equal(route(rtx3060, 1 << 22, 1 << 20), BY_PARTITION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_change_where_the_cards_shared_memory_ends),
        cmocka_unit_test(few_events_do_not_pay_for_a_second_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
