/* One strategy on one workload, in a worker process. */
#pragma once

#include "harness/results/outcome.h"
#include "workspace.h"

/* A case is always checked. Tracing and profiling disturb timing, so they get processes of their own. */
enum purpose { TO_CHECK, TO_TIME, TO_TRACE, TO_PROFILE };

struct measure_settings {
    enum purpose purpose;
    bool jit; /* the driver compiles every kernel */
    uint64_t scratch_bytes_max;
    double timeout_s;
};

/* Returns a failure only if the device did, after which the worker is of no more use. */
enum status counting_measure(struct workspace *space, const struct bench_case *c,
                             const struct measure_settings *settings, struct outcome *outcome);
