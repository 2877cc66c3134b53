/* One strategy on one workload, or one probe. */
#pragma once

#include "axis.h"
#include "kernels/probe.h"

struct bench_case {
    const struct strategy *strategy;
    const struct probe *probe; /* for a primitive or a hazard, of whose workload only the events mean anything */
    const char *suite;         /* of the probe */
    struct workload workload;
    uint64_t workload_events; /* what the sweep asks; a slow baseline may take fewer */
    struct label sweep;
    const struct reference *reference;
    size_t position; /* in the run's list, of which a pass may measure a part */
};

struct case_list {
    struct bench_case *cases;
    size_t count;
};

/* Built from what was asked for, never from what a strategy chose. */
struct label case_name(const struct bench_case *c);

/* The workload that the case is ranked in: its own, at the length that the sweep asks. */
struct workload case_ranked_workload(const struct bench_case *c);

const char *case_suite(const struct bench_case *c);
bool case_is_ceiling(const struct bench_case *c);
