#include "band.h"

#include "harness/base/statistics.h"

#include <math.h>

/* The spread of a normal distribution without its lowest quarter, as a share of the whole. */
#define SPREAD_KEPT 0.73

/* A forward search: starting from the middle, take in the next slower card while it lies within reach of those taken.
 * So slow cards cannot widen the band to hide in it, however many of them there are, up to half. The fastest quarter is
 * left out for the same reason. The usual median absolute deviation will not do, since healthy cards come in clusters.
 */
struct band band_find(double *values, size_t count, double least_reach, double deviations)
{
    statistics_sort(values, count);
    size_t middle = (count - 1) / 2;
    struct band band = {values[middle], least_reach};
    struct moments taken = {0};
    for (size_t i = count / 4; i < count && values[i] - band.middle <= band.reach; i++) {
        moments_add(&taken, values[i]);
        band.reach = fmax(least_reach, deviations * sqrt(taken.squares / taken.count) / SPREAD_KEPT);
    }
    return band;
}
