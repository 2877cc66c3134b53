/* The runs of one GPU model, pooled for as long as nothing on record changes. */
#pragma once

#include "harness/results/collection.h"

/* Runs that follow each other on one card, with one driver, the same code and settings, and the same times. */
struct era {
    /* Their processes together. It borrows its text and settings from them, and is incomplete if they all are. */
    struct run pooled;
    size_t runs;                /* the complete ones; of the others only miscounts are taken */
    const struct era *previous; /* what it is held against, or NULL */
    bool latest;                /* of its card, and on the newest driver */
};

struct era_list {
    struct era *eras; /* by driver version, then by time */
    size_t count;
};

/* An era is held against the one before it on its card. A card's first era is held against another card's only if no
 * card was measured on both this driver and an earlier one. */
struct era_list eras_make(const struct collection *runs, const char *gpu, double threshold_percent);
void eras_free(struct era_list *list);

static inline const char *era_setting(const struct era *era, const char *key)
{
    return run_setting(&era->pooled, key);
}
