/* On every card, verify's cases reach each route of `auto`. It needs no GPU. */
#include "tests/support/support.h"

#include "harness/device/cards.h"
#include "harness/verify/edge_cases.h"
#include "kernels/registry.h"
#include "routes.h"

/* The routes that the host chooses among; the kinds of windows count as one, and a cluster as a block. */
enum route { BY_ONE_BLOCK, BY_AGGREGATING, BY_STRETCHES, BY_VOTE, BY_SAMPLE, BY_WINDOWS };

#define BIT(route) (1u << (route))
enum { EVERY_ROUTE = BIT(BY_WINDOWS + 1) - 1 };

/* Those of the other kinds, and queued counts, have routes of their own. */
static bool takes_common_routes(const struct workload *w)
{
    return !w->route && !w->shared_limit && w->timing != TIMING_QUEUED &&
           (text_listed("plain,types", edge_kind(w)) ||
            (text_equal(edge_kind(w), "bins") && w->key_type == KEY_F32 && !w->spacing && !w->range.edge_type));
}

static enum route route_of(const struct workload *w, const struct card *card)
{
    const char *const names[] = {"one_block", "aggregated", "stretches", "voted", "sampled", NULL};
    struct count_job job = workload_job(w, &card->limits);
    job.threads = job.block = 0;
    const char *name = route_name(&strategy_auto, &job);
    if (text_listed("windows,lane_copies,queued_windows,decoded_windows,patterns", name))
        return BY_WINDOWS;
    if (text_equal(name, "one_cluster"))
        return BY_ONE_BLOCK;
    if (text_index(names, name) < 0)
        fail_msg("%s takes the route %s", workload_name(w).text, name);
    return (enum route)text_index(names, name);
}

/* The routes that the cases take, of each kind. */
struct reach {
    unsigned key_types[KEY_TYPES], counter_types[COUNTER_TYPES];
    unsigned generated, accumulating, in_graph, unaligned_keys, unaligned_totals, changing, past_2_32;
};

static struct reach reach_of(enum edge_size size, const struct card *card)
{
    struct edge_set set;
    struct reach reach = {0};
    edge_set_make(&set, size, &card->limits);
    for (const struct edge_case *edge = set.edges; edge < set.edges + set.count; edge++) {
        const struct workload *w = &edge->workload;
        assert_null(workload_obstacle(w, UINT64_MAX));
        if (!takes_common_routes(w) || !w->stream.events || workload_obstacle(w, card->memory_bytes / 2))
            continue;
        unsigned route = BIT(route_of(w, card));
        reach.key_types[w->key_type] |= route;
        reach.counter_types[w->counter_type] |= route;
        reach.generated |= w->source == SOURCE_GENERATED ? route : 0;
        reach.accumulating |= w->accumulate ? route : 0;
        reach.in_graph |= w->timing == TIMING_GRAPH ? route : 0;
        reach.unaligned_keys |= w->key_offset ? route : 0;
        reach.unaligned_totals |= w->totals_offset ? route : 0;
        reach.changing |= text_equal(edge->name.text, "changing often") ? route : 0;
        reach.past_2_32 |= w->stream.events > UINT32_MAX ? route : 0;
    }
    edge_set_free(&set);
    return reach;
}

TEST(every_kind_of_job_takes_every_route_that_it_can)
{
    for (const struct card *card = cards; card < cards + CARDS; card++) {
        struct reach r = reach_of(EDGE_HUGE, card);
        const unsigned everywhere[] = {r.key_types[KEY_U32],
                                       r.key_types[KEY_I32],
                                       r.key_types[KEY_I64],
                                       r.key_types[KEY_F32],
                                       r.counter_types[COUNTER_U32],
                                       r.counter_types[COUNTER_U64],
                                       r.generated,
                                       r.accumulating,
                                       r.in_graph,
                                       r.unaligned_keys,
                                       r.unaligned_totals,
                                       r.changing};
        for (size_t i = 0; i < LENGTH(everywhere); i++)
            if (everywhere[i] != EVERY_ROUTE)
                fail_msg("on the %s, kind %zu takes only the routes %#x", card->model, i, everywhere[i]);
        assert_int_equal(r.key_types[KEY_U16], EVERY_ROUTE & ~BIT(BY_VOTE) & ~BIT(BY_SAMPLE));
        assert_int_equal(r.past_2_32, BIT(BY_WINDOWS) | BIT(BY_SAMPLE));
        assert_int_equal(reach_of(EDGE_SMALL, card).key_types[KEY_U32], EVERY_ROUTE);
    }
}

TEST(every_route_is_tried_one_counter_or_event_from_another)
{
    for (const struct card *card = cards; card < cards + CARDS; card++) {
        struct edge_set set;
        unsigned by_counters = 0, by_events = 0;
        edge_set_make(&set, EDGE_HUGE, &card->limits);
        for (size_t i = 1; i < set.count; i++) {
            const struct workload *a = &set.edges[i - 1].workload, *b = &set.edges[i].workload;
            if (!takes_common_routes(a) || !takes_common_routes(b) || route_of(a, card) == route_of(b, card))
                continue;
            unsigned both = BIT(route_of(a, card)) | BIT(route_of(b, card));
            by_counters |= a->stream.counters + 1 == b->stream.counters ? both : 0;
            by_events |= a->stream.events + 1 == b->stream.events ? both : 0;
        }
        assert_int_equal(by_counters, EVERY_ROUTE);
        assert_int_equal(by_events, EVERY_ROUTE);
        edge_set_free(&set);
    }
}

TEST(queued_cases_take_the_routes_of_a_busy_host)
{
    struct edge_set set;
    bool in_cluster = false, in_lone_windows = false;
    edge_set_make(&set, EDGE_SMALL, &cards[CARD_H100].limits);
    for (const struct edge_case *edge = set.edges; edge < set.edges + set.count; edge++)
        if (edge->workload.timing == TIMING_QUEUED) {
            struct count_job job = workload_job(&edge->workload, &cards[CARD_H100].limits);
            const char *name = route_name(&strategy_auto, &job);
            in_cluster |= job.counters == 4096 && text_equal(name, "one_cluster");
            in_lone_windows |= text_equal(name, "lone_windows");
        }
    assert_true(in_cluster && in_lone_windows);
    edge_set_free(&set);
}

/* The small cases are those that the sanitizers run. */
TEST(the_small_cases_force_every_route_of_every_strategy)
{
    struct edge_set set;
    edge_set_make(&set, EDGE_SMALL, &cards[CARD_H100].limits);
    const struct strategy *const *const lists[] = {registry_gpu, registry_weighted, registry_rows, registry_ranks};
    for (size_t list = 0; list < LENGTH(lists); list++)
        for (const struct strategy *const *strategy = lists[list]; *strategy; strategy++)
            for (uint32_t route = 1; (*strategy)->routes && (*strategy)->routes[route - 1]; route++) {
                const struct edge_case *edge = set.edges, *end = set.edges + set.count;
                while (edge < end && (edge->only != *strategy || edge->workload.route != route))
                    edge++;
                if (edge == end)
                    fail_msg("no small case forces %s", (*strategy)->routes[route - 1]);
            }
    edge_set_free(&set);
}

TEST(the_queue_is_tried_with_one_window_and_with_two_where_a_card_has_it)
{
    for (const struct card *card = cards; card < cards + CARDS; card++) {
        struct edge_set set;
        bool one_window = false, two_windows = false;
        edge_set_make(&set, EDGE_HUGE, &card->limits);
        for (const struct edge_case *edge = set.edges; edge < set.edges + set.count; edge++) {
            const struct workload *w = &edge->workload;
            struct count_job job = workload_job(w, &card->limits);
            struct count_plan plan = {0};
            if (!takes_common_routes(w) || w->source == SOURCE_GENERATED || !job.events ||
                strategy_auto.plan(&job, &plan) || !text_equal(strategy_auto.routes[plan.route - 1], "queued_windows"))
                continue;
            bool holds_all = plan.shared_bytes >= job.counters * sizeof(uint32_t);
            one_window |= holds_all;
            two_windows |= !holds_all;
        }
        bool has_queue = card->limits.compute_capability >= 90;
        assert_int_equal(one_window, has_queue);
        assert_int_equal(two_windows, has_queue && card->limits.shared_bytes_per_sm > 200 * 1024);
        edge_set_free(&set);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_job_takes_every_route_that_it_can),
        cmocka_unit_test(every_route_is_tried_one_counter_or_event_from_another),
        cmocka_unit_test(queued_cases_take_the_routes_of_a_busy_host),
        cmocka_unit_test(the_small_cases_force_every_route_of_every_strategy),
        cmocka_unit_test(the_queue_is_tried_with_one_window_and_with_two_where_a_card_has_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
