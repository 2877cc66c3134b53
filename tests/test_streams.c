/* The key streams, and the reference that counts them. */
#include "support/support.h"

#include "harness/workload/key_batch.h"
#include "harness/workload/reference.h"
#include "kernels/input/streams.h"

#include <math.h>

enum { EVENTS = 1 << 20 };

static struct reference_set count(struct stream stream)
{
    struct bench_case c = {.workload.stream = stream};
    struct reference_set set;
    assert_int_equal(references_make(&set, &(struct case_list){&c, 1}, UINT64_MAX), STATUS_OK);
    return set;
}

static int descending(const void *a, const void *b)
{
    return (*(const uint64_t *)a < *(const uint64_t *)b) - (*(const uint64_t *)a > *(const uint64_t *)b);
}

TEST(every_generated_key_names_a_counter)
{
    uint64_t random = 1;
    for (int round = 0; round < 20000; round++) {
        uint32_t counters =
            round < 124 ? 1u << round / 4 : 1 + (uint32_t)(random_next(&random) % (COUNTERS_MAX >> round % 26));
        uint64_t events = 1 + random_next(&random) % (EVENTS_MAX >> round % 35);
        struct key_generator generator = generator_make((enum distribution)(round % 4), counters, events, 1);
        assert_true(generator_key(&generator, events - 1) < counters);
        assert_true(generator_key(&generator, random_next(&random) % events) < counters);
        assert_true(counters == 1 || generator.hot_key != 0);
    }
}

TEST(uniform_keys_pass_a_chi_square_test)
{
    struct reference_set set = count((struct stream){DISTRIBUTION_UNIFORM, 4096, 1, EVENTS, NULL});
    double chi_square = 0;
    for (int key = 0; key < 4096; key++)
        chi_square += pow((double)set.references->totals[key] - 256, 2) / 256;
    assert_near(chi_square, 4095, 5 * sqrt(2 * 4095));
    references_free(&set);
}

TEST(hot_keys_and_hit_rates_have_their_shares)
{
    struct stream stream = {DISTRIBUTION_HOT, 60000, 0.25, EVENTS, NULL};
    struct reference_set set = count(stream);
    assert_near((double)set.references->hits / EVENTS, 0.25, 0.002);
    assert_near((double)set.references->totals[stream_generator(&stream).hot_key] / (double)set.references->hits, 0.9,
                0.003);
    references_free(&set);
}

TEST(zipf_gives_each_octave_of_ranks_the_same_share)
{
    struct reference_set set = count((struct stream){DISTRIBUTION_ZIPF, 65535, 1, EVENTS, NULL});
    uint64_t *totals = set.references->totals;
    qsort(totals, 65535, sizeof *totals, descending);
    for (int rank = 1; rank <= 64; rank *= 2)
        assert_near((double)totals[rank - 1] * rank * 16 / EVENTS, 1, 0.1);
    references_free(&set);
}

TEST(sorted_keys_ascend_in_equal_runs)
{
    struct stream stream = {DISTRIBUTION_SORTED, 1000, 1, EVENTS, NULL};
    struct key_generator generator = stream_generator(&stream);
    struct reference_set set = count(stream);
    for (uint64_t i = 1; i < EVENTS; i++)
        assert_true(generator_key(&generator, i - 1) <= generator_key(&generator, i));
    for (int key = 0; key < 1000; key++)
        assert_near((double)set.references->totals[key], EVENTS / 1000.0, 1);
    references_free(&set);
}

TEST(a_repeated_file_is_counted_with_its_last_part)
{
    struct key_array file = {.keys = (uint32_t[]){2, KEY_MISS, 0, 2, 3}, .count = 5};
    struct reference_set set = count((struct stream){DISTRIBUTION_FILE, 3, 1, 5 * 14000000 + 1, &file});
    assert_int_equal(set.references->totals[0], 14000000);
    assert_int_equal(set.references->totals[1], 0);
    assert_int_equal(set.references->totals[2], 28000001);
    references_free(&set);
}

TEST(the_stretches_of_a_long_stream_add_up)
{
    struct reference_set set = count((struct stream){DISTRIBUTION_ROUND_ROBIN, 63, 1, (1 << 24) + 65, NULL});
    assert_int_equal(set.references->totals[0], (1 << 18) + 2);
    assert_int_equal(set.references->totals[62], (1 << 18) + 1);
    assert_int_equal(set.references->hits, 63 * ((1 << 18) + 1) + 1);
    references_free(&set);
}

TEST(a_batch_has_the_keys_that_a_device_generates)
{
    uint32_t keys[KEY_BATCH];
    uint64_t random = 1;
    for (int trial = 0; trial < 40 * DISTRIBUTION_FILE; trial++) {
        uint64_t events = KEY_BATCH + random_next(&random) % (EVENTS_MAX >> trial % 30);
        uint64_t first = random_next(&random) % (events - KEY_BATCH + 1);
        uint32_t counters = 1 + (uint32_t)(random_next(&random) % (COUNTERS_MAX >> trial % 25));
        struct key_generator g = generator_make(trial % DISTRIBUTION_FILE, counters, events, trial % 2 ? 1 : 0.7);
        key_batch_generate(g, first, keys);
        for (uint32_t i = 0; i < KEY_BATCH; i++)
            assert_int_equal(keys[i], stream_key(&g, first + i));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_generated_key_names_a_counter),
        cmocka_unit_test(uniform_keys_pass_a_chi_square_test),
        cmocka_unit_test(hot_keys_and_hit_rates_have_their_shares),
        cmocka_unit_test(zipf_gives_each_octave_of_ranks_the_same_share),
        cmocka_unit_test(sorted_keys_ascend_in_equal_runs),
        cmocka_unit_test(a_repeated_file_is_counted_with_its_last_part),
        cmocka_unit_test(the_stretches_of_a_long_stream_add_up),
        cmocka_unit_test(a_batch_has_the_keys_that_a_device_generates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
