#pragma once

#include <stddef.h>

/* A running mean and variance (Welford's method). Starts zeroed. */
struct moments {
    double count, mean, squares;
};

void moments_add(struct moments *moments, double value);

/* The sample variance; 0 for fewer than two values. */
double moments_variance(const struct moments *moments);

void statistics_sort(double *values, size_t count);

/* Sorts the values, of which there must be at least one. */
double statistics_median(double *values, size_t count);
