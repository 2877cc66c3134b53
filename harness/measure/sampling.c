#include "sampling.h"

#include "harness/base/clock.h"

#include <math.h>

/* Sampling ends once the standard error is small, or the time is up. Timing never changes a sample's events. */
struct sampling_rule {
    uint32_t samples_min; /* waived once they have taken enough_ns */
    double enough_ns, relative_error, budget_ns;
    double disagreeing_budget_ns; /* for a few long samples that disagree: more cost far less than more processes */
    double long_ns;               /* after this much, fewer than three samples will do */
    bool by_mean;
};

enum { FEW_SAMPLES = 32 };

static const struct sampling_rule for_median = {5, 2e6, 0.002, 6e6, 20e6, 9e6};
static const struct sampling_rule for_mean = {128, 10e6, 0.004, 20e6, 20e6, 9e6, true};
static const struct sampling_rule for_baseline = {128, 3e6, 0.004, 6e6, 20e6, 6e6, true};
static const struct sampling_rule briefly = {5, 2e6, 0.004, 3e6, 3e6, 3e6};

void sampling_start(struct sampling *sampling, bool by_mean)
{
    sampling->rule = by_mean ? &for_mean : &for_median;
    sampling->moments = (struct moments){0};
    sampling->started_ns = clock_now_ns();
}

void sampling_start_brief(struct sampling *sampling)
{
    sampling_start(sampling, false);
    sampling->rule = &briefly;
}

void sampling_start_baseline(struct sampling *sampling)
{
    sampling_start(sampling, true);
    sampling->rule = &for_baseline;
}

static double spread(const struct sampling *sampling)
{
    return sqrt(moments_variance(&sampling->moments)) / sampling->moments.mean;
}

bool sampling_wants_more(const struct sampling *sampling)
{
    const struct sampling_rule *rule = sampling->rule;
    double count = sampling->moments.count, sampled_ns = count * sampling->moments.mean;
    if (count < 3)
        return sampled_ns < rule->long_ns;
    double error = spread(sampling) / sqrt(count);
    bool disagree = count < FEW_SAMPLES && error > for_mean.relative_error;
    if (count == SAMPLES_MAX ||
        clock_now_ns() - sampling->started_ns > (disagree ? rule->disagreeing_budget_ns : rule->budget_ns))
        return false;
    if (count < rule->samples_min && sampled_ns < rule->enough_ns)
        return true;
    return error > rule->relative_error;
}

void sampling_add(struct sampling *sampling, double time_ns)
{
    sampling->times_ns[(size_t)sampling->moments.count] = time_ns;
    moments_add(&sampling->moments, time_ns);
}

void sampling_finish(struct sampling *sampling, struct outcome *outcome)
{
    outcome->samples = (uint32_t)sampling->moments.count;
    outcome->spread = spread(sampling);
    outcome->time_ns =
        sampling->rule->by_mean ? sampling->moments.mean : statistics_median(sampling->times_ns, outcome->samples);
}
