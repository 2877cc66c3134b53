#include "stopping.h"

#include "harness/base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SETTLING_PROCESSES_MAX = 60, OPEN_ROUNDS = 3 };

/* Between two runs that are this sure of a case, 2% is 4.7 standard errors. */
#define SETTLED_ERROR 0.003

/* Settling may take this share of the time that the first processes took, or this long if that is more. */
#define SETTLING_SHARE 0.15
#define SETTLING_NS_MIN 10e9

/* The standard error of a case's mean log time, if its time gates and it may have more processes; otherwise 0. */
static double reducible_error(const struct series *series, size_t position, double typical_variance)
{
    const struct moments *times = &series->log_times[position];
    if (!series->gates[position] || !times->count || times->count >= SETTLING_PROCESSES_MAX)
        return 0;
    struct noise noise = series->noise[position];
    noise_expect(&noise, times, typical_variance);
    double variance =
        fmax(moments_variance(times), noise_variance(noise.expected_variance, times->squares, times->count - 1));
    /* A case that will be judged more coarsely than 2% can do with that much more error. But the coarsest have no room
     * between their threshold and the change that leaves a comparison open, so they are allowed no more than that. */
    double coarseness = fmin(noise_resolution(&noise, times), NOISE_SUSPECT_PERCENT / 100) / 0.02;
    return sqrt(variance / times->count) / fmax(1, coarseness);
}

/* A case that has two modes can show only one in five processes, but its kin then show both. The caller frees these. */
static struct moments *variances_of_kin(const struct series *series)
{
    struct moments *variances = memory_zeroed(series->count, sizeof *variances);
    for (size_t i = 0; i < series->count; i++)
        if (series->log_times[i].count >= 2)
            moments_add(&variances[series->kin[i]], moments_variance(&series->log_times[i]));
    return variances;
}

/* The time goes to the worst first, since one noisy case is enough to leave a comparison open. But a hopeless one
 * must not take it all. */
static bool choose_uncertain(const struct series *series, bool *chosen)
{
    struct noise_survey survey = {0};
    for (size_t i = 0; i < series->count; i++)
        noise_survey_add(&survey, &series->log_times[i]);
    double typical_variance = noise_survey_finish(&survey), worst = 0;
    struct moments *kin = variances_of_kin(series);
    double *errors = memory_zeroed(series->count, sizeof *errors);
    for (size_t i = 0; i < series->count; i++)
        worst = fmax(worst, errors[i] = reducible_error(series, i, fmax(typical_variance, kin[series->kin[i]].mean)));
    for (size_t i = 0; i < series->count; i++)
        chosen[i] = errors[i] > fmax(SETTLED_ERROR, fmin(worst / 2, 2 * SETTLED_ERROR));
    free(errors);
    free(kin);
    return worst > SETTLED_ERROR;
}

enum status stopping_settle(const struct series *series)
{
    double started_ns = series->now_ns(series->context);
    TRY(series->measure(series->context, NULL, STOPPING_PROCESSES));
    double now_ns = series->now_ns(series->context);
    double end_ns = now_ns + fmax(SETTLING_NS_MIN, SETTLING_SHARE * (now_ns - started_ns));
    bool *chosen = memory_zeroed(series->count, sizeof *chosen);
    enum status status = STATUS_OK;
    while (status == STATUS_OK && series->now_ns(series->context) < end_ns && !series->spoilt(series->context) &&
           choose_uncertain(series, chosen))
        status = series->measure(series->context, chosen, 1);
    free(chosen);
    return status;
}

enum status stopping_decide(const struct series *series, enum status (*mark_open)(void *context, bool *open),
                            void *context)
{
    bool *open = memory_zeroed(series->count, sizeof *open);
    enum status status = STATUS_OK;
    for (int round = 0; round < OPEN_ROUNDS && status == STATUS_OK; round++) {
        memset(open, false, series->count);
        status = mark_open(context, open);
        if (status != STATUS_OK || !memchr(open, true, series->count))
            break;
        status = series->measure(series->context, open, STOPPING_PROCESSES);
    }
    free(open);
    return status;
}
