/* Finds the sizes at which a strategy changes its route or its layout, by watching its plan. No list of thresholds has
 * to be kept in step with the strategy, or with the card. */
#pragma once

#include "kernels/strategy.h"

enum plan_axis { ALONG_NOTHING, ALONG_COUNTERS, ALONG_EVENTS };

struct plan_turns {
    uint64_t *sizes; /* ascending: the last before each turn, and the first after it */
    size_t count;
};

/* Varies the job's counters, or events a row, from 1 to what it has. The strategy must plan without asking the device.
 * The caller frees the sizes. */
struct plan_turns plan_turns_find(const struct strategy *strategy, struct count_job job, enum plan_axis axis);
