#include "noise.h"

#include "harness/base/memory.h"

#include <math.h>
#include <stdlib.h>

/* One interrupted sample can give a process any spread, and leave its median where it was. */
#define SAMPLING_ERROR_MAX 0.05

/* A device's resolution is about this many standard deviations of a very short time. */
#define RESOLUTION_DEVIATIONS 3

void noise_add(struct noise *noise, double spread, double samples, double resolution_ns)
{
    double error = samples >= 1 ? fmin(spread / sqrt(samples), SAMPLING_ERROR_MAX) : 0;
    noise->sampling_error += (error - noise->sampling_error) / ++noise->processes;
    noise->resolution_ns = resolution_ns;
}

void noise_survey_add(struct noise_survey *survey, const struct moments *log_times)
{
    if (log_times->count >= 2)
        *APPEND(survey->variances, survey->count) = moments_variance(log_times);
}

double noise_survey_finish(struct noise_survey *survey)
{
    double typical = survey->count ? statistics_median(survey->variances, survey->count) : 0;
    free(survey->variances);
    return typical;
}

double noise_resolution(const struct noise *noise, const struct moments *log_times)
{
    return noise->resolution_ns / exp(log_times->mean);
}

void noise_expect(struct noise *noise, const struct moments *log_times, double typical_variance)
{
    noise->typical_variance = typical_variance;
    noise->expected_variance = typical_variance + pow(noise->sampling_error, 2) +
                               pow(noise_resolution(noise, log_times) / RESOLUTION_DEVIATIONS, 2);
}

double noise_variance(double expected_variance, double squares, double degrees_of_freedom)
{
    return (NOISE_EXPECTED_WEIGHT * expected_variance + squares) / (NOISE_EXPECTED_WEIGHT + degrees_of_freedom);
}
