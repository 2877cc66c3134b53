/* The arrays that a reference is counted in. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum tally_sums { SUMS_NONE, SUMS_WHOLE, SUMS_FLOAT };

/* The arrays that a reference has no use for are NULL. */
struct tally {
    uint64_t *totals;
    uint64_t *whole_sums; /* of integer weights, or of generated f32 ones in their units */
    long double *float_sums;
    double *magnitudes;
};

/* Zeroed, or NULL. */
void *tally_array(size_t counters, size_t size);

/* False if the host has too little memory. */
bool tally_make(struct tally *tally, size_t counters, enum tally_sums sums);
void tally_merge(const struct tally *whole, const struct tally *part, size_t counters);
void tally_free(struct tally *tally);
