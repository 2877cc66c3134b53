/* A case while it is being measured, and the check of what each launch left. */
#pragma once

#include "harness/results/outcome.h"
#include "workspace.h"

struct trial {
    struct workspace *space;
    const struct device *device;
    const struct bench_case *c;
    struct count_job job;
    struct outcome *outcome;
    uint32_t checksum;             /* that a ceiling must find */
    void *places[WORKSPACE_ZONES]; /* of the totals, which the counts of a graph take in turn */
    uint32_t place_count, turn;
    uint32_t launches;     /* into each, since they were placed */
    struct arena input[2]; /* for TIMING_ROUNDTRIP: the keys and the weights, and the host's arrays */
    void *host_input[2], *host_totals, *host_ranks;
    double events_lost; /* summed over all launches, and at the end their mean */
};

/* Compares the totals and ranks, or a ceiling's checksum, with the reference. What is wrong goes into the outcome, and
 * only the device can fail. */
enum status trial_check(struct trial *t);
