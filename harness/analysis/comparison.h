/* The verdict on one or more GPUs. */
#pragma once

#include "harness/results/collection.h"
#include "pairing.h"

#define THRESHOLD_PERCENT_DEFAULT 2.0

/* Starts zeroed but for the threshold. */
struct comparison {
    double threshold_percent;
    bool of_fleet;
    struct pairing *pairings;
    const struct pairing **ranked; /* the worst first */
    size_t count;
    enum status status;
};

/* The pairing lasts until the next is added. */
struct pairing *comparison_add(struct comparison *comparison, const struct run *before, const struct run *after);

/* Pairs two sets of runs, one for each GPU, by gpu_uuid. */
void comparison_add_by_gpu(struct comparison *comparison, const struct collection *before,
                           const struct collection *after);

void comparison_judge(struct comparison *comparison);

/* The last step of judging, once the cases and groups have their changes. */
void comparison_conclude(struct comparison *comparison);

/* The judged comparison of two runs. */
struct comparison comparison_of(const struct run *before, const struct run *after, double threshold_percent);

void comparison_free(struct comparison *comparison);

/* A pairing's cases together, or for `family` those of it, as its overall change takes them. */
struct group comparison_group(const struct pairing *pairing, const char *family, double threshold_percent, size_t gpus);

/* For each of the new run's cases, whether it should have fresh processes before the verdict stands. The caller frees
 * the array. */
bool *comparison_open_cases(const struct run *before, const struct run *after, double threshold_percent);
