/* How far a case's log time moves from one process to the next.
 *
 * Five processes often agree by chance, and a rule that stops on agreement picks out just those. So a variance never
 * rests on its own processes alone: it is drawn towards what the case's samples, its resolution and the run's other
 * cases lead one to expect (a moderated variance: Smyth, 2004). Measuring stops by it. */
#pragma once

#include "harness/base/statistics.h"

/* The weight of the expectation, in processes. */
#define NOISE_EXPECTED_WEIGHT 8

/* A case that looks this much slower, and past its threshold, does not pass even if noise could explain it. */
#define NOISE_SUSPECT_PERCENT 10.0

/* Starts zeroed. */
struct noise {
    double processes;
    double sampling_error; /* of one process's time, as a share, from the scatter of its samples; their mean */
    double resolution_ns;
    double typical_variance, expected_variance; /* from noise_expect: of the run's median case, and of this one */
};

void noise_add(struct noise *noise, double spread, double samples, double resolution_ns);

/* Gathers the variances of a run's cases. Starts zeroed. */
struct noise_survey {
    double *variances;
    size_t count;
};

void noise_survey_add(struct noise_survey *survey, const struct moments *log_times);

/* The variance of the typical case. Frees the survey. */
double noise_survey_finish(struct noise_survey *survey);

void noise_expect(struct noise *noise, const struct moments *log_times, double typical_variance);

/* The variance of one process's log time, given a sum of squares that was observed. */
double noise_variance(double expected_variance, double squares, double degrees_of_freedom);

/* The resolution as a share of the time. */
double noise_resolution(const struct noise *noise, const struct moments *log_times);
