/* One GPU model along driver versions. */
#pragma once

#include "harness/results/collection.h"
#include "verdict.h"

/* The complete runs on one driver, with their processes pooled. */
struct era {
    const char *driver, *kernel_hash;
    size_t runs;
    struct record *records; /* one for each of the timeline's cases; it has no name if it was not timed */
    size_t miscounts;
};

struct timeline {
    const char *gpu;
    struct era *eras; /* in version order */
    size_t era_count;
    const struct record **cases; /* those that gate, by name */
    size_t case_count;
    struct change_list steps; /* by era, which is a step's group */
};

/* Takes the runs of this model. The timeline points into them. */
void timeline_make(struct timeline *timeline, const struct collection *runs, const char *gpu, double threshold_percent);
void timeline_free(struct timeline *timeline);

/* The geometric mean change since each case's first era, over one family or, for NULL, all. NAN if there is no case. */
double timeline_percent(const struct timeline *timeline, size_t era, const char *family);
