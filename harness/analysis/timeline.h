/* One GPU model along driver versions: where its cases stepped, and why. */
#pragma once

#include "comparison.h"

/* Runs that follow each other on one card, with one driver, the same code and settings, and the same times. */
struct era {
    struct run run; /* an overlay of them */
    size_t runs;    /* the complete ones */
    /* The era before it on its card. Another card's stands in only if no card was measured on both drivers. */
    const struct era *previous;
    unsigned differences; /* from that, or else from the era before it in the list */
    /* Each case as it was at its last step. The era is held against these, so that a slow creep is found too. */
    struct run levels;
    struct comparison steps;
};

struct timeline {
    const char *gpu;
    const struct run **runs; /* by driver version, then by time */
    size_t run_count;
    struct era *eras; /* likewise */
    size_t era_count;
};

struct timeline timeline_make(const struct collection *runs, const char *gpu, double threshold_percent);
void timeline_free(struct timeline *timeline);

/* Whether a case of an era's comparison got slower or faster, or could not be followed. */
static inline bool case_is_step(const struct judged_case *c)
{
    return c->gates && (case_is_finding(c) || c->verdict == VERDICT_FASTER);
}

/* The set of differences (differences.h) that bear on a step. */
unsigned era_causes(const struct era *era, const struct judged_case *step);

/* The change of the median case since each case's first era, in one family or, for NULL, overall. NAN if unknown. */
double era_percent(const struct era *era, const char *family);

static inline const char *era_setting(const struct era *era, const char *key)
{
    return run_setting(&era->run, key);
}
