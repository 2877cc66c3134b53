/* Every strategy's plan, against the limits of each card. It needs no GPU. */
#include "tests/support/support.h"

#include "harness/device/cards.h"
#include "harness/workload/workload.h"
#include "kernels/registry.h"

#include <inttypes.h>

static const uint64_t event_counts[] = {0,       1,       1000,    1 << 16,          1 << 20,
                                        5000001, 1 << 27, 1 << 28, (1ull << 32) + 5, 1ull << 36};
static const struct key_generator any_generator;

typedef void check_fn(const struct card *card, const struct count_job *job);

#define REQUIRE(condition, card, strategy, job)                                                                        \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            fail_msg("%s on the %s, %" PRIu64 " events, %u counters, key type %d, weight type %d, %" PRIu64            \
                     " rows, needs %#x: not %s",                                                                       \
                     (strategy)->name, (card)->model, (job)->events, (job)->counters, (job)->key_type,                 \
                     (job)->weight_type, (job)->rows, job_needs(job), #condition);                                     \
    } while (0)

static void check_types(check_fn *check, const struct card *card, struct count_job job)
{
    job.range = (struct bin_range){0, job.counters, false};
    for (job.key_type = KEY_U32; (int)job.key_type < KEY_TYPES; job.key_type++) {
        /* Near the resolution of f32 edges, every plan would go through millions of them. */
        bool f32_edges = edge_type_of(&job.range, job.key_type) == EDGES_F32;
        if ((f32_edges && job.counters > 1 << 22) || bins_obstacle(&job.range, job.key_type, job.counters))
            continue;
        for (job.weight_type = WEIGHTS_NONE; (int)job.weight_type < WEIGHT_TYPES; job.weight_type++) {
            job.counter_type = sum_type(job.weight_type, job.events > UINT32_MAX ? COUNTER_U64 : COUNTER_U32);
            for (int accumulate = 0; accumulate < 2; accumulate++) {
                job.accumulate = accumulate;
                check(card, &job);
            }
        }
    }
    check(card, &(struct count_job){.generator = &any_generator,
                                    .events = job.events,
                                    .counters = job.counters,
                                    .counter_type = COUNTER_U64,
                                    .device = job.device});
}

static void check_if_possible(check_fn *check, const struct card *card, struct count_job job)
{
    job.counter_type = sum_type(job.weight_type, COUNTER_U64);
    if (!job_obstacle(&job))
        check(card, &job);
}

/* Ranks, given edges, dimensions, rows and simulated events. */
static void check_kinds(check_fn *check, const struct card *card, const struct count_job plain)
{
    struct count_job job = plain;
    for (job.rank_order = RANKS_ANY; job.rank_order <= RANKS_STABLE; job.rank_order++)
        check_if_possible(check, card, job);
    for (enum weight_type weights = WEIGHTS_NONE; (int)weights < WEIGHT_TYPES; weights++) {
        job = plain, job.weight_type = weights;
        job.key_type = KEY_F64, job.range.binning = BINS_GIVEN;
        check_if_possible(check, card, job);

        job = plain, job.weight_type = weights;
        job.dimension_count = 2, job.counters = 3 * plain.counters;
        job.dimensions[0] = (struct dimension){.stride = 1, .type = KEY_I64, .counters = plain.counters};
        job.dimensions[1] = (struct dimension){.stride = 1, .type = KEY_F32, .counters = 3, .range.high = 1};
        check_if_possible(check, card, job);

        job = plain, job.weight_type = weights;
        for (job.rows = 2; job.rows <= COUNTERS_MAX; job.rows *= 77) {
            job.events = plain.events / job.rows * job.rows;
            check_if_possible(check, card, job);
        }

        job = plain, job.weight_type = weights;
        job.generator = &any_generator, job.simulated = true;
        for (job.shared_limit = 1; job.shared_limit < 1 << 20; job.shared_limit *= 50)
            check_if_possible(check, card, job);
    }
}

static void check_lengths(check_fn *check, const struct card *card, uint32_t counters)
{
    for (size_t i = 0; i < LENGTH(event_counts) && counters >= 1 && counters <= COUNTERS_MAX; i++) {
        const struct count_job job = {.events = event_counts[i], .counters = counters, .device = card->limits};
        check_types(check, card, job);
        check_kinds(check, card, job);
    }
}

/* Counters around the powers of two, around the multiples of what shared memory holds, and at random. */
static void for_each_job(check_fn *check)
{
    uint64_t random = 12;
    for (const struct card *card = cards; card < cards + CARDS; card++)
        for (uint32_t power = 1; power <= COUNTERS_MAX; power *= 2) {
            uint32_t words = card->limits.shared_bytes_per_block / sizeof(uint32_t);
            for (uint32_t near = 0; near < 3; near++) {
                check_lengths(check, card, power + near - 1);
                if (power <= 1024)
                    check_lengths(check, card, words * power / 8 + near - 1);
            }
            check_lengths(check, card, power + (uint32_t)(random_next(&random) % power));
        }
}

static const struct strategy *const *strategies_of(const struct count_job *job)
{
    return workload_registry(&(struct workload){
        .weight_type = job->weight_type, .rows = (uint32_t)job->rows, .rank_order = job->rank_order});
}

static bool fits(const struct strategy *strategy, const struct count_job *job, struct count_plan *plan)
{
    *plan = (struct count_plan){0};
    return !strategy->plan(job, plan);
}

static const struct strategy *named(const char *name, const struct count_job *job)
{
    const struct strategy *const *strategy = strategies_of(job);
    while (*strategy && !text_equal((*strategy)->name, name))
        strategy++;
    assert_non_null(*strategy);
    return *strategy;
}

static void check_limits(const struct card *card, const struct count_job *job)
{
    struct count_plan plan;
    for (const struct strategy *const *strategy = strategies_of(job); *strategy; strategy++) {
        if (!fits(*strategy, job, &plan))
            continue;
        REQUIRE(plan.shared_bytes <= card->limits.shared_bytes_per_block, card, *strategy, job);
        REQUIRE(plan.block <= 1024 && plan.block % 32 == 0, card, *strategy, job);
        REQUIRE(plan.blocks <= INT32_MAX && !plan.blocks == !plan.block, card, *strategy, job);
    }
}

TEST(no_plan_exceeds_a_cards_limits)
{
    for_each_job(check_limits);
}

static void check_refusals(const struct card *card, const struct count_job *job)
{
    struct count_plan plan;
    for (const struct strategy *const *const *list =
             (const struct strategy *const *const[]){registry_gpu, registry_weighted, registry_rows, registry_ranks,
                                                     NULL};
         *list; list++)
        for (const struct strategy *const *strategy = *list; *strategy; strategy++) {
            bool lacks = job_needs(job) & ~(*strategy)->takes;
            if (lacks || (*list == registry_weighted && !job->weight_type) ||
                (*list == registry_ranks && !job->rank_order))
                REQUIRE(!fits(*strategy, job, &plan), card, *strategy, job);
        }
}

TEST(a_plan_refuses_what_its_strategy_does_not_take)
{
    check_lengths(check_refusals, &cards[CARD_H100], 16);
    struct count_plan plan = {0};
    struct count_job job = {.events = 100, .counters = 16, .device = cards[CARD_H100].limits};
    const struct strategy *strategy = named("auto", &job);
    job.key_type = (enum key_type)99;
    assert_has(strategy->plan(&job, &plan), "unknown");
    job.key_type = KEY_U8, job.generator = &any_generator;
    assert_has(strategy->plan(&job, &plan), "generated keys are u32");
}

TEST(every_strategy_fits_a_plain_job_on_every_card_that_has_its_instructions)
{
    for (const struct card *card = cards; card < cards + CARDS; card++)
        for (enum weight_type weights = WEIGHTS_NONE; weights <= WEIGHTS_F32; weights += WEIGHTS_F32) {
            struct count_plan plan;
            struct count_job job = {.events = 1 << 20,
                                    .counters = 16,
                                    .counter_type = weights ? COUNTER_F64 : COUNTER_U32,
                                    .device = card->limits,
                                    .weight_type = weights};
            for (const struct strategy *const *strategy = strategies_of(&job); *strategy; strategy++) {
                bool only_simulated = text_listed("stored_keys,cub_block", (*strategy)->name);
                job.generator = (job.simulated = only_simulated) ? &any_generator : NULL;
                bool able = card->limits.compute_capability >= 90 || !text_equal((*strategy)->name, "cluster_shared");
                REQUIRE(fits(*strategy, &job, &plan) == able, card, *strategy, &job);
            }
        }
}

static void check_auto(const struct card *card, const struct count_job *job)
{
    struct count_plan plan;
    const struct strategy *strategy = named(job->simulated ? "block_counter" : "auto", job);
    REQUIRE(fits(strategy, job, &plan), card, strategy, job);
    REQUIRE(!job->shared_limit || plan.shared_bytes <= job->shared_limit, card, strategy, job);
    uint64_t longest = job->weight_type || job->rank_order ? 1 << 27 : 1 << 28;
    if (job->events <= longest &&
        job_rows(job) * job->counters <= (job->simulated ? 1 << 24 : 1 << 26)) /* the default run's */
        REQUIRE(plan.scratch_bytes <= card->memory_bytes / 2, card, strategy, job);
}

TEST(auto_or_block_counter_fits_every_job_on_every_card)
{
    for_each_job(check_auto);
}

static void check_partition(const struct card *card, const struct count_job *job)
{
    struct count_plan plan;
    bool keys_fit = job->events * sizeof(uint32_t) <= card->memory_bytes;
    if (!keys_fit || job_needs(job))
        return;
    const struct strategy *strategy = named("partition", job);
    REQUIRE(fits(strategy, job, &plan), card, strategy, job);
}

TEST(partition_fits_any_number_of_counters_on_every_card)
{
    for_each_job(check_partition);
}

TEST(shared_atomic_fills_every_cards_sms_with_threads)
{
    for (const struct card *card = cards; card < cards + CARDS; card++) {
        struct count_plan plan;
        struct count_job job = {.events = 1 << 28, .counters = 256, .device = card->limits};
        assert_true(fits(named("shared_atomic", &job), &job, &plan));
        assert_int_equal(plan.blocks * plan.block, card->limits.sm_count * card->limits.threads_per_sm);
    }
}

TEST(a_cluster_that_the_card_cannot_hold_is_refused)
{
    struct count_plan plan = {0};
    struct count_job job = {.events = 1 << 28, .counters = 400000, .device = cards[CARD_H100].limits};
    const struct strategy *strategy = named("cluster_shared", &job);
    job.device.sm_count = 7;
    assert_has(strategy->plan(&job, &plan), "cannot hold a cluster");
    job.counters = 200000;
    assert_true(fits(strategy, &job, &plan));
    assert_int_equal(plan.blocks, 4);
}

int main(void)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1); /* a plan may ask the driver, which would answer for another card */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_plan_exceeds_a_cards_limits),
        cmocka_unit_test(a_plan_refuses_what_its_strategy_does_not_take),
        cmocka_unit_test(every_strategy_fits_a_plain_job_on_every_card_that_has_its_instructions),
        cmocka_unit_test(auto_or_block_counter_fits_every_job_on_every_card),
        cmocka_unit_test(partition_fits_any_number_of_counters_on_every_card),
        cmocka_unit_test(shared_atomic_fills_every_cards_sms_with_threads),
        cmocka_unit_test(a_cluster_that_the_card_cannot_hold_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
