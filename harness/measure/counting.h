/* One strategy on one workload, in a worker process. */
#pragma once

#include "workspace.h"

struct measure_settings {
    bool timed; /* otherwise the case runs once and is only checked */
    bool jit;   /* for every case, not only those whose workload asks for it */
    uint64_t scratch_bytes_max;
    double timeout_s;
};

/* Returns a failure only if the device did, after which the worker is of no more use. */
enum status counting_measure(struct workspace *space, const struct bench_case *c,
                             const struct measure_settings *settings, struct outcome *outcome);
