/* The change in time against a reference, and the one rule that judges it. docs/verdicts.md states both. */
#pragma once

#include "harness/base/statistics.h"

#include <math.h>
#include <stdbool.h>

/* All in percent of the reference's time. */
struct change {
    double percent, low, high; /* the estimate and its interval, which is unbounded if a side had one process */
    double threshold;          /* the smallest change that matters */
    double limit;              /* the threshold and the noise together: an estimate past it is shown to be slower */
    double p; /* the chance of so large an estimate if nothing changed. It is shown, and decides nothing */
};

/* What a change is made from. Times are logarithms, one for each process. */
struct evidence {
    struct moments reference;
    double *times; /* they get sorted */
    size_t count;
    double expected_variance; /* of one time, from elsewhere: five processes often agree by chance */
    double confirming;        /* the mean of those times that were taken to confirm a slowdown, or NAN */
};

struct rule {
    double threshold_percent;
    size_t gpus;           /* among more, the luckless one strays further, so the interval widens with their number */
    bool one_process_does; /* the threshold is so wide that the expected variance alone may give the interval */
};

struct change change_measure(const struct evidence *evidence, struct rule rule);

static inline bool change_is_slower(const struct change *change)
{
    return change->low > change->threshold;
}

static inline bool change_is_faster(const struct change *change)
{
    return change->high < -change->threshold;
}

static inline bool change_has_interval(const struct change *change)
{
    return isfinite(change->high);
}

/* Not shown to be slower, but it looks too much slower to let pass. */
bool change_is_suspect(const struct change *change);

static inline double percent_of(double log_ratio)
{
    return 100 * expm1(log_ratio);
}

static inline double log_ratio_of(double percent)
{
    return log1p(percent / 100);
}
