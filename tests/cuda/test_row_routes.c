/* How `auto` chooses for a job with rows, given a card's limits. It needs no GPU. */
#include "tests/support/support.h"

#include "harness/device/cards.h"
#include "routes.h"

extern const struct strategy strategy_rows_auto;

static struct count_job job_of(enum card_id card, uint64_t rows, uint64_t length, uint32_t counters)
{
    return (struct count_job){
        .events = rows * length, .counters = counters, .device = cards[card].limits, .rows = rows};
}

static const char *route(uint64_t rows, uint64_t length, uint32_t counters)
{
    struct count_job job = job_of(CARD_H100, rows, length, counters);
    return route_name(&strategy_rows_auto, &job);
}

TEST(each_route_gets_the_shapes_that_it_suits)
{
    assert_string_equal(route(1 << 17, 1024, 64), "whole_rows");
    assert_string_equal(route(256, 2048, 128256), "whole_rows");
    assert_string_equal(route(256, 32768, 128256), "whole_rows");
    assert_string_equal(route(16, 1 << 20, 256), "parts");
    assert_string_equal(route(100, 100000, 4000000), "cached");
    assert_string_equal(route(2, 1 << 27, 1 << 20), "row_by_row");
    struct count_job few_added = job_of(CARD_H100, 1000, 20, 100000);
    few_added.accumulate = true;
    assert_string_equal(route_name(&strategy_rows_auto, &few_added), "direct");
}

/* A block with one row would use a word of each sector that it reads, and read it again for each window. */
TEST(sparse_rows_along_axis_0_get_global_atomics)
{
    struct count_job job = job_of(CARD_H100, 28, 77974, 119145);
    job.accumulate = true;
    job.dimension_count = 1;
    job.dimensions[0] = (struct dimension){.stride = job.rows, .row_stride = 1, .counters = job.counters};
    assert_string_equal(route_name(&strategy_rows_auto, &job), "cached");
}

/* From 1 to 2^bits, with every order of magnitude as likely. */
static uint64_t any_size(uint64_t *draws, uint32_t bits)
{
    uint32_t shift = 32 - generator_scale(generator_random(++*draws), bits + 1);
    return 1 + ((uint64_t)generator_random(++*draws) >> shift);
}

TEST(every_shape_gets_a_launch_that_fits_the_card)
{
    uint64_t draws = 0;
    for (unsigned i = 0; i < 40000; i++) {
        uint64_t rows = any_size(&draws, 24), length = any_size(&draws, 28) - 1;
        struct count_job job = job_of(i % CARDS, rows, length, (uint32_t)any_size(&draws, 26));
        uint32_t bits = generator_random(++draws) >> 8;
        job.weight_type = bits / 8 % WEIGHT_TYPES;
        job.counter_type = sum_type(job.weight_type, bits & 1 ? COUNTER_U64 : COUNTER_U32);
        job.accumulate = bits & 2;
        job.dimension_count = 1;
        job.dimensions[0] = (struct dimension){
            .stride = bits & 4 ? rows : 1, .row_stride = bits & 4 ? 1 : length, .counters = job.counters};
        if (job_obstacle(&job) || job.events >> 38)
            continue;
        struct count_plan plan = {0};
        assert_null(strategy_rows_auto.plan(&job, &plan));
        if (text_equal(strategy_rows_auto.routes[plan.route - 1], "row_by_row"))
            continue;
        assert_in_range(plan.blocks, 1, INT32_MAX);
        assert_in_range(plan.block, 32, 1024);
        assert_int_equal(plan.block % 32, 0);
        assert_true(plan.shared_bytes + 128 <= job.device.shared_bytes_per_block);
        assert_int_equal(plan.scratch_bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_route_gets_the_shapes_that_it_suits),
        cmocka_unit_test(sparse_rows_along_axis_0_get_global_atomics),
        cmocka_unit_test(every_shape_gets_a_launch_that_fits_the_card),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
