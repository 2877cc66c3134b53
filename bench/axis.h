/* The axes of a workload, as they are written in a sweep or on the command line: a comma-separated list each. */
#pragma once

#include "harness/base/status.h"

#include <stddef.h>

enum axis {
    AXIS_SOURCE,
    AXIS_DISTRIBUTION,
    AXIS_COUNTERS,
    AXIS_COUNTER_TYPE,
    AXIS_HIT_RATE,
    AXIS_EVENTS,
    AXIS_THREADS,
    AXIS_BLOCK,
    AXIS_TIMING,
    AXES
};

struct axis_values {
    size_t count;
    double values[64]; /* for a named value, its enum */
};

enum status axis_parse(enum axis axis, const char *list, struct axis_values *parsed);
