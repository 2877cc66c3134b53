/* When a case has had enough fresh processes. The rule knows nothing of devices, so tools/false_alarms can replay it.
 */
#pragma once

#include "harness/base/status.h"
#include "harness/results/noise.h"

#include <stdbool.h>

enum { STOPPING_PROCESSES = 5 }; /* that every case gets */

/* The cases of a run in the making, by position. */
struct series {
    size_t count;
    const bool *gates; /* whether its time can decide a verdict */
    const size_t *kin; /* for settling: the position of the first case of the same strategy and sweep */
    const struct moments *log_times;
    const struct noise *noise;

    void *context;
    /* Measures the chosen cases, or for NULL all, in this many more processes, and brings the arrays up to date. */
    enum status (*measure)(void *context, const bool *chosen, unsigned processes);
    double (*now_ns)(void *context);
    bool (*spoilt)(void *context); /* a case failed or miscounted, so that finer times would serve nobody */
};

/* The same processes for every case, and then, for a limited time, more for those whose time is still uncertain. */
enum status stopping_settle(const struct series *series);

/* More processes for the cases that `mark_open` sets, until there are none or a few times over. */
enum status stopping_decide(const struct series *series, enum status (*mark_open)(void *context, bool *open),
                            void *context);
