#include "support/support.h"

#include "fixtures_scipy.h"
#include "harness/base/statistics.h"

#include <math.h>

TEST(the_median_halves_the_values_and_moments_match_two_passes)
{
    uint64_t random = 5;
    for (size_t count = 2; count < 200; count++) {
        double values[200], mean = 0, squares = 0;
        struct moments moments = {0};
        for (size_t i = 0; i < count; i++) {
            values[i] = 1e9 + (double)(random_next(&random) % 50);
            mean += values[i] / (double)count;
            moments_add(&moments, values[i]);
        }
        double median = statistics_median(values, count);
        size_t below = 0, above = 0;
        for (size_t i = 0; i < count; i++) {
            below += values[i] < median;
            above += values[i] > median;
            squares += pow(values[i] - mean, 2);
        }
        assert_true(below <= count / 2 && above <= count / 2);
        assert_near(moments.mean, mean, 1e-4);
        assert_near(moments_variance(&moments), squares / (double)(count - 1), 1e-3);
    }
    assert_near(statistics_median((double[]){4, 1, 9, 2}, 4), 3, 0);
}

static struct estimate estimate_from(struct moments moments)
{
    return (struct estimate){moments.mean, moments_variance(&moments) / moments.count, moments.count - 1};
}

static struct estimate estimate_of(const double *values)
{
    struct moments moments = {0};
    while (*values)
        moments_add(&moments, *values++);
    return estimate_from(moments);
}

TEST(welch_and_student_agree_with_scipy)
{
    for (size_t i = 0; i < LENGTH(welch_fixtures); i++) {
        struct welch test =
            statistics_welch(estimate_of(welch_fixtures[i].before), estimate_of(welch_fixtures[i].after));
        assert_near(test.p / welch_fixtures[i].p, 1, 1e-8);
        assert_near(test.degrees_of_freedom, welch_fixtures[i].degrees_of_freedom, 1e-8);
        assert_near(test.difference - statistics_margin(&test, 0.9), welch_fixtures[i].low, 1e-6);
        assert_near(test.difference + statistics_margin(&test, 0.9), welch_fixtures[i].high, 1e-6);
    }
    for (size_t i = 0; i < LENGTH(tail_fixtures); i++)
        assert_near(statistics_t_tails(tail_fixtures[i].t, tail_fixtures[i].degrees_of_freedom) /
                        tail_fixtures[i].tails,
                    1, 1e-8);
}

TEST(holm_multiplies_by_what_is_left_and_never_descends)
{
    double p[] = {0.04, 0.005, 0.03, 0.01, 0.9}, expected[] = {0.09, 0.025, 0.09, 0.04, 0.9};
    statistics_holm((double *[]){&p[0], &p[1], &p[2], &p[3], &p[4]}, 5, 0);
    for (int i = 0; i < 5; i++)
        assert_near(p[i], expected[i], 1e-12);
    statistics_holm((double *[]){&p[1]}, 1, 3);
    assert_near(p[1], 0.1, 1e-12);
}

TEST(with_no_true_difference_one_test_in_twenty_rejects)
{
    uint64_t random = 6;
    int rejected = 0, rounds = 4000;
    for (int round = 0; round < rounds; round++) {
        struct moments sides[2] = {0};
        for (int i = 0; i < 16; i++) {
            double normal = -6;
            for (int term = 0; term < 12; term++)
                normal += ldexp((double)random_next(&random), -64);
            moments_add(&sides[i % 2], normal * (1 + i % 2));
        }
        struct welch test = statistics_welch(estimate_from(sides[0]), estimate_from(sides[1]));
        assert_near(statistics_welch(estimate_from(sides[1]), estimate_from(sides[0])).p, test.p, 1e-12);
        rejected += test.p < 0.05;
    }
    assert_near((double)rejected / rounds, 0.05, 0.015);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_median_halves_the_values_and_moments_match_two_passes),
        cmocka_unit_test(welch_and_student_agree_with_scipy),
        cmocka_unit_test(holm_multiplies_by_what_is_left_and_never_descends),
        cmocka_unit_test(with_no_true_difference_one_test_in_twenty_rejects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
