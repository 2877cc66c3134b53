#pragma once

#include <stddef.h>

/* Sorts the values, of which there must be at least one. */
double statistics_median(double *values, size_t count);
