/* The verdict on one or more GPUs, each against a baseline. */
#pragma once

#include "harness/results/collection.h"
#include "verdict.h"

struct pairing {
    const struct run *before, *after; /* one may be NULL */
    bool newcomer;                    /* a GPU that joined the fleet: it needs no baseline, but must count right */
    const struct change *changes;     /* the worst first */
    size_t count;
    size_t tally[VERDICTS]; /* of the changes that gate */
    enum status status;
    char reason[2048];
};

struct comparison {
    double threshold_percent;
    struct change_list list; /* a change's group is its pairing's position */
    struct pairing *pairings;
    size_t count;
    enum status status;
};

/* Start from a comparison that is zeroed but for the threshold. */
void comparison_add(struct comparison *comparison, const struct run *before, const struct run *after);

/* Pairs two sets of runs, one for each GPU, by gpu_uuid. */
void comparison_add_by_gpu(struct comparison *comparison, const struct collection *before,
                           const struct collection *after);

/* Of one model and driver. */
bool runs_are_alike(const struct run *a, const struct run *b);

/* Pairs each GPU, case by case, with the median of the others of its model and driver. */
void comparison_add_fleet(struct comparison *comparison, const struct collection *fleet);

void comparison_judge(struct comparison *comparison);
void comparison_free(struct comparison *comparison);

static inline size_t pairing_judged(const struct pairing *pairing)
{
    const size_t *tally = pairing->tally;
    return tally[VERDICT_SLOWER] + tally[VERDICT_UNDECIDED] + tally[VERDICT_FASTER] + tally[VERDICT_SAME];
}
