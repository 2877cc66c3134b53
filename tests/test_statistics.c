#include "support/support.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_median_halves_the_values_and_moments_match_two_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
