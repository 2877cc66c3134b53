/* Makes a run as `countbench run` does, by the product's own stopping rule, but draws its times from a pool. */
#pragma once

#include "harness/analysis/comparison.h"
#include "pool.h"

struct replay_request {
    size_t card; /* the pool's run whose card is imitated */
    /* The cases that take this share longer: those of one name or one strategy, or else all. */
    double slowdown;
    const char *name, *strategy;
    const struct run *baseline; /* as for --baseline, or NULL */
    size_t gpu;                 /* gives the run its gpu_uuid */
};

/* The caller frees the run. With a baseline, returns the status that `compare` gives before the confirming processes.
 */
enum status replay_run(const struct pool *pool, struct replay_request request, uint64_t *random, struct run *run);

/* The status of `compare`. */
enum status replay_status(const struct run *before, const struct run *after);
