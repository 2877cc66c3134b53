#include "statistics.h"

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
