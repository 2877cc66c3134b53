#pragma once

#include <stddef.h>

/* A running mean and variance (Welford's method). Starts zeroed. */
struct moments {
    double count, mean, squares;
};

void moments_add(struct moments *moments, double value);

/* The sample variance; 0 for fewer than two values. */
double moments_variance(const struct moments *moments);

/* A mean, and how well it is known. */
struct estimate {
    double mean, variance; /* of the mean, not of one value */
    double degrees_of_freedom;
};

/* Welch's t-test of the difference between two means. */
struct welch {
    double difference; /* after - before */
    double standard_error, degrees_of_freedom;
    double p; /* two-sided */
};

struct welch statistics_welch(struct estimate before, struct estimate after);

/* Half the width of the interval around the difference, such as for a confidence of 0.9. */
double statistics_margin(const struct welch *test, double confidence);

/* P(|T| > |t|) for Student's T. */
double statistics_t_tails(double t, double degrees_of_freedom);

/* Replaces each p with Holm's adjusted p: rejecting those below a level risks even one false alarm at that level.
 * The family may have more members, which were not tested. */
void statistics_holm(double **p, size_t count, size_t untested);

void statistics_sort(double *values, size_t count);

/* Sorts the values, of which there must be at least one. */
double statistics_median(double *values, size_t count);
