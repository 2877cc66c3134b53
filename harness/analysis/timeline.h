/* Each GPU model along driver versions: where its cases stepped, why, and where it stands now. */
#pragma once

#include "comparison.h"
#include "eras.h"

/* A case that got slower or faster in an era, or could not be followed through it. */
struct step {
    struct change change;
    unsigned causes; /* for a timed change: the set of differences (differences.h) that bear on it */
};

/* What became of an era. */
struct stage {
    const struct era *era;
    unsigned differences; /* from the era that it is held against, or else from the one before it */
    struct step *steps;   /* the worst first */
    size_t step_count, tally[VERDICTS], judged;
    struct overall overall;
    enum status status;
    bool in_doubt;
    char *reason;
};

struct timeline {
    const char *gpu;
    struct era_list eras;
    struct stage *stages;        /* one for each era */
    const struct record **cases; /* by name */
    size_t case_count;
    /* Of the latest eras: a slowdown stands until a later step undoes it. */
    enum status status;
    bool compared; /* one of them had an era to be held against */
    char reason[2048];
};

struct history {
    double threshold_percent;
    struct timeline *timelines; /* they point into the runs */
    size_t count;
    enum status status;
    char reason[2048];
};

void history_make(struct history *history, const struct collection *runs, double threshold_percent);
void history_free(struct history *history);

/* The geometric mean change since each case's first era, over the cases that gate: those of one family or, for NULL,
 * all. NAN if there is none. */
double timeline_percent(const struct timeline *timeline, size_t era, const char *family);
