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
    assert_string_equal(route(CARD_H100, 100000, 1 << 26), "windows");
    assert_string_equal(route(CARD_H100, 100000, 1 << 28), "sampled");
    assert_string_equal(route(CARD_H100, 60000, 1 << 28), "queued_windows");
    assert_string_equal(route(CARD_H100, 1 << 18, 1 << 28), "sampled");
    assert_string_equal(route(CARD_RTX3060, 50000, 1 << 28), "windows");
    assert_string_equal(route(CARD_RTX3060, 60000, 1 << 28), "sampled");
    assert_string_equal(route(CARD_T4, 30000, 1 << 28), "windows");
    assert_string_equal(route(CARD_T4, 40000, 1 << 28), "sampled");
    assert_string_equal(route(CARD_T4, 1 << 26, 1 << 28), "sampled");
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

static const char *route_of_values(enum key_type type, uint32_t dimensions, uint32_t bins, uint64_t events)
{
    struct count_job job = {
        .events = events, .counters = 1, .device = cards[CARD_H100].limits, .dimension_count = dimensions};
    for (uint32_t d = 0; d < dimensions; d++) {
        job.dimensions[d] = (struct dimension){
            .stride = 1, .type = type, .counters = bins, .range = {.high = 256, .binning = BINS_EVEN}};
        job.counters *= bins;
    }
    return route_name(&strategy_auto, &job);
}

TEST(a_short_count_of_any_values_is_one_launch)
{
    assert_string_equal(route(CARD_H100, 256, 1 << 16), "one_cluster");
    assert_string_equal(route(CARD_T4, 256, 1 << 16), "windows");
    assert_string_equal(route_of_values(KEY_F16, 1, 256, 1 << 13), "one_block");
    assert_string_equal(route_of_values(KEY_F64, 2, 19, 1 << 16), "one_cluster");
}

static const char *route_for_busy_host(enum card_id card, uint32_t counters, uint64_t events)
{
    struct count_job job = {.events = events, .counters = counters, .device = cards[card].limits, .host_bound = true};
    return route_name(&strategy_auto, &job);
}

TEST(a_busy_host_gets_one_launch_for_more_keys_and_counters)
{
    assert_string_equal(route_for_busy_host(CARD_H100, 4096, 1 << 18), "one_cluster");
    assert_string_equal(route_for_busy_host(CARD_H100, 50000, 1 << 16), "lone_windows");
    assert_string_equal(route_for_busy_host(CARD_RTX3060, 256, 1 << 16), "lone_windows");
    assert_string_equal(route_for_busy_host(CARD_H100, 50000, 1 << 17), route(CARD_H100, 50000, 1 << 17));
    assert_string_equal(route_for_busy_host(CARD_H100, 1 << 23, 1 << 13), "aggregated");
    assert_string_equal(route_for_busy_host(CARD_T4, 50000, 1 << 13), "aggregated");
}

TEST(many_narrow_values_are_counted_by_their_patterns)
{
    assert_string_equal(route_of_values(KEY_U8, 1, 32, 1 << 20), "windows");
    assert_string_equal(route_of_values(KEY_U8, 1, 32, 1 << 27), "patterns");
    assert_string_equal(route_of_values(KEY_BF16, 1, 1 << 20, 1 << 27), "patterns");
    assert_string_equal(route_of_values(KEY_U8, 2, 32, 1 << 27), "windows");
}

TEST(events_are_sorted_only_where_that_beats_global_atomics)
{
    assert_string_equal(route_of_values(KEY_F64, 2, 300, 1 << 26), "windows");
    assert_string_equal(route_of_values(KEY_F64, 2, 1000, 1 << 20), "aggregated");
    assert_string_equal(route_of_values(KEY_F64, 2, 1000, 1 << 26), "partition");
    assert_string_equal(route_of_values(KEY_F64, 2, 1 << 15, 1 << 26), "aggregated");
    assert_string_equal(route(CARD_H100, 100000000, 1 << 26), "sampled");
    assert_string_equal(route(CARD_H100, COUNTERS_MAX, 1 << 26), "stretches");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_change_where_the_cards_shared_memory_ends),
        cmocka_unit_test(few_events_do_not_pay_for_a_second_pass),
        cmocka_unit_test(a_batch_takes_more_windows_than_a_long_stream_would),
        cmocka_unit_test(a_short_count_of_any_values_is_one_launch),
        cmocka_unit_test(a_busy_host_gets_one_launch_for_more_keys_and_counters),
        cmocka_unit_test(many_narrow_values_are_counted_by_their_patterns),
        cmocka_unit_test(events_are_sorted_only_where_that_beats_global_atomics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
