#include "sampling.h"

#include "harness/analysis/statistics.h"
#include "harness/base/clock.h"

#include <math.h>

/* Sampling ends once the standard error is small, or the time is up. Timing never changes a sample's events. */
struct rule {
    uint32_t samples_min; /* waived once they have taken enough_ns */
    double enough_ns, relative_error, budget_ns;
};

static const struct rule for_median = {7, 4e6, 0.001, 15e6};
static const struct rule for_mean = {32, 10e6, 0.004, 100e6};

void sampling_start(struct sampling *sampling, bool by_mean)
{
    sampling->by_mean = by_mean;
    sampling->sum = sampling->sum_of_squares = 0;
    sampling->count = 0;
    sampling->started_ns = clock_now_ns();
}

static double spread(const struct sampling *sampling)
{
    double count = sampling->count, mean = sampling->sum / count;
    return count < 2 ? 0 : sqrt(fmax(sampling->sum_of_squares - count * mean * mean, 0) / (count - 1)) / mean;
}

bool sampling_wants_more(const struct sampling *sampling)
{
    const struct rule *rule = sampling->by_mean ? &for_mean : &for_median;
    if (sampling->count == 0)
        return true;
    if (sampling->count == SAMPLES_MAX || sampling->sum > rule->budget_ns)
        return false;
    if (sampling->count < 3)
        return true;
    if (clock_now_ns() - sampling->started_ns > rule->budget_ns)
        return false;
    if (sampling->count < rule->samples_min && sampling->sum < rule->enough_ns)
        return true;
    return spread(sampling) / sqrt(sampling->count) > rule->relative_error;
}

void sampling_add(struct sampling *sampling, double time_ns)
{
    sampling->times_ns[sampling->count++] = time_ns;
    sampling->sum += time_ns;
    sampling->sum_of_squares += time_ns * time_ns;
}

void sampling_finish(struct sampling *sampling, struct outcome *outcome)
{
    outcome->samples = sampling->count;
    outcome->spread = spread(sampling);
    outcome->time_ns =
        sampling->by_mean ? sampling->sum / sampling->count : statistics_median(sampling->times_ns, sampling->count);
}
