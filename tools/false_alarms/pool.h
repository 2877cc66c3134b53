/* The processes of real runs on one GPU model, to be drawn from. */
#pragma once

#include "harness/results/collection.h"

/* One process's measurement of a case. */
struct draw {
    double residual; /* its log time, less the mean of its card */
    double spread, samples;
};

struct pooled_case {
    const struct record *record; /* in the first run */
    struct draw *draws;          /* from every process of every run */
    size_t count;
    double *card_means; /* for each of the pool's runs, the mean log time on its card */
    size_t *in_pass;    /* for each of the pool's passes, the position of its draw */
};

struct pool {
    const struct run **runs;
    size_t run_count;
    struct pooled_case *cases; /* those that gate, and that every run timed in its first processes */
    size_t count;
    size_t *kin;   /* for each, as the stopping rule takes it */
    size_t passes; /* the processes that measured every case */
};

/* Takes the complete runs of this model. The caller frees the pool whatever this returns. */
enum status pool_make(struct pool *pool, const struct collection *runs, const char *gpu);
void pool_free(struct pool *pool);
