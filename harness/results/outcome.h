/* What comes of one case in one process. */
#pragma once

#include "harness/base/metrics.h"
#include "kernels/strategy.h"

/* Ends the note of a hazard that did not go wrong, in brackets. */
#define NOT_OBSERVED "not observed, not guaranteed"

/* From best to worst. */
enum case_status { CASE_OK, CASE_LOSSY, CASE_SKIPPED, CASE_FAILED, CASE_MISCOUNT };

/* As in the results, each list ending with NULL. */
extern const char *const exactness_names[], *const case_status_names[];

struct outcome {
    enum case_status status;
    double time_ns;
    double resolution_ns; /* the device's, for this kind of timing */
    double spread;        /* the samples' standard deviation over their mean */
    uint32_t samples;
    uint64_t events_lost;
    struct count_plan plan;
    double clock_mhz;
    char note[256];
    struct metrics metrics;
};
