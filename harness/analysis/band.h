/* Where the healthy members of a set of cards lie, on one measure of time. */
#pragma once

#include <stddef.h>

struct band {
    double middle; /* the median, or the faster of the middle two */
    double reach;  /* a card that is further than this above the middle stands out */
};

/* The reach is so many standard deviations of the cards that do not stand out, and at least `least_reach`. Sorts the
 * values, of which there must be one. */
struct band band_find(double *values, size_t count, double least_reach, double deviations);
