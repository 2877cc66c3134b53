#include "statistics.h"

#include <math.h>
#include <stdlib.h>

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void statistics_sort(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
}

double statistics_median(double *values, size_t count)
{
    statistics_sort(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

void moments_add(struct moments *moments, double value)
{
    double step = value - moments->mean;
    moments->mean += step / ++moments->count;
    moments->squares += step * (value - moments->mean);
}

double moments_variance(const struct moments *moments)
{
    return moments->count < 2 ? 0 : moments->squares / (moments->count - 1);
}

/* The regularised incomplete beta function, by the continued fraction of DLMF 8.17.22, with y = 1 - x. */
static double incomplete_beta(double a, double b, double x, double y)
{
    double numerators = 1, denominators = 0, fraction = 1; /* Lentz's method keeps ratios of successive ones */
    for (int step = 1; step < 2000; step++) {
        double m = floor(step / 2.0);
        double term = (step % 2 ? -(a + m) * (a + b + m) : m * (b - m)) * x / ((a + step - 1) * (a + step));
        denominators = 1 / (1 + term * denominators);
        numerators = 1 + term / numerators;
        fraction *= numerators * denominators;
        if (fabs(numerators * denominators - 1) < 1e-14)
            break;
    }
    return exp(a * log(x) + b * log(y) + lgamma(a + b) - lgamma(a) - lgamma(b)) / (a * fraction);
}

double statistics_t_tails(double t, double degrees_of_freedom)
{
    double a = degrees_of_freedom / 2, b = 0.5;
    double x = degrees_of_freedom / (degrees_of_freedom + t * t), y = t * t / (degrees_of_freedom + t * t);
    /* The fraction converges quickly on one side only; the other follows by symmetry. */
    return x < (a + 1) / (a + b + 2) ? incomplete_beta(a, b, x, y) : 1 - incomplete_beta(b, a, y, x);
}

struct welch statistics_welch(struct estimate before, struct estimate after)
{
    double u = before.variance, v = after.variance;
    struct welch test = {after.mean - before.mean, sqrt(u + v), before.degrees_of_freedom + after.degrees_of_freedom,
                         1};
    if (u + v == 0) {
        test.p = test.difference == 0;
        return test;
    }
    test.degrees_of_freedom =
        (u + v) * (u + v) / (u * u / before.degrees_of_freedom + v * v / after.degrees_of_freedom);
    test.p = statistics_t_tails(test.difference / test.standard_error, test.degrees_of_freedom);
    return test;
}

/* Newton's method. The tails are convex in t, so from 0 it climbs to the answer and never overshoots. */
double statistics_margin(const struct welch *test, double confidence)
{
    double n = test->degrees_of_freedom, peak = exp(lgamma((n + 1) / 2) - lgamma(n / 2)) / sqrt(n * M_PI), t = 0;
    double step = 1;
    while (step > 1e-6) {
        step = (statistics_t_tails(t, n) - (1 - confidence)) / (2 * peak * pow(1 + t * t / n, -(n + 1) / 2));
        t += step;
    }
    return t * test->standard_error;
}

static int compare_pointed_doubles(const void *left, const void *right)
{
    return compare_doubles(*(double *const *)left, *(double *const *)right);
}

void statistics_holm(double **p, size_t count, size_t untested)
{
    qsort(p, count, sizeof *p, compare_pointed_doubles);
    double adjusted = 0;
    for (size_t i = 0; i < count; i++)
        *p[i] = adjusted = fmax(adjusted, fmin(1, *p[i] * (double)(count + untested - i)));
}
