/* Finds the sizes at which a strategy changes its way of counting, by watching its plan. No list of thresholds has to
 * be kept in step with the strategy, or with the card. */
#pragma once

#include "kernels/auto.h"

enum plan_axis { ALONG_NOTHING, ALONG_COUNTERS, ALONG_EVENTS };

/* It must plan without asking the device. `route`, unless NULL, tells apart the ways whose plans look alike. */
struct planner {
    const struct strategy *strategy;
    enum route (*route)(const struct count_job *job);
};

struct plan_turns {
    uint64_t *sizes; /* ascending: the last before each turn, and the first after it */
    size_t count;
};

/* Varies the job's counters or events from 1 to what it has. The caller frees the sizes. */
struct plan_turns plan_turns_find(struct planner planner, struct count_job job, enum plan_axis axis);
