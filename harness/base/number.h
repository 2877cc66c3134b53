#pragma once

#include <stdbool.h>

/* Reads a number as people write sizes: 60000, 0.5, 1e7, 2^28, 64M or 4GiB (powers of 1024). Never negative. */
bool number_parse(const char *text, double *value);
