#include "change.h"

#include "harness/results/noise.h"

/* The interval reaches this many standard errors to each side. tools/false_alarms measures what that gives. */
#define DEVIATIONS 3.5

/* The square of the interval's half width is `base + weight * squares`, for the new times' sum of squares. */
struct width {
    double base, weight;
};

/* One very slow process widens an interval by more than it moves it, and could so turn a failure into a pass. But
 * times are at least as slow as the same times cut off at any cap, so the best of those lower ends holds. With the cap
 * `above` the mean of the times that it spares, the lower end is
 *     mean + share * above - sqrt(fixed + growth * above^2),
 * whose peak is found between each time and the next. */
static double lower_end(const double *sorted, size_t count, struct width width)
{
    struct moments spared = {0};
    double best = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        moments_add(&spared, sorted[i]);
        double share = 1 - spared.count / (double)count, fixed = width.base + width.weight * spared.squares;
        double growth = width.weight * spared.count * share, excess = growth - share * share;
        double peak = excess > 0 ? share * sqrt(fixed / (growth * excess)) : INFINITY;
        double above = fmin(fmax(peak, sorted[i] - spared.mean), sorted[i + (i + 1 < count)] - spared.mean);
        best = fmax(best, spared.mean + share * above - sqrt(fixed + growth * above * above));
    }
    return best;
}

/* The variance is the pooled one plus the expected one. */
struct change change_measure(const struct evidence *evidence, struct rule rule)
{
    const struct moments *reference = &evidence->reference;
    struct moments all = {0};
    statistics_sort(evidence->times, evidence->count);
    for (size_t i = 0; i < evidence->count; i++)
        moments_add(&all, evidence->times[i]);
    double deviations = sqrt(DEVIATIONS * DEVIATIONS + 2 * log((double)rule.gpus)), origin = reference->mean;
    double scale = deviations * deviations * (1 / reference->count + 1 / all.count);
    struct width width = {.weight = scale / fmax(reference->count + all.count - 2, 1)};
    width.base = scale * evidence->expected_variance + width.weight * reference->squares;
    bool bounded = rule.one_process_does || (reference->count >= 2 && all.count >= 2);
    double margin = bounded ? sqrt(width.base + width.weight * all.squares) : INFINITY;
    double low = bounded ? lower_end(evidence->times, evidence->count, width) : -INFINITY;
    /* The processes that made it look slower were picked for that, so they cannot outvote those added to confirm it. */
    return (struct change){.percent = percent_of(fmin(all.mean, evidence->confirming) - origin),
                           .low = percent_of(fmin(low, evidence->confirming) - origin),
                           .high = percent_of(all.mean + margin - origin),
                           .threshold = rule.threshold_percent,
                           .limit = percent_of(log_ratio_of(rule.threshold_percent) + all.mean - low),
                           .p = erfc(fabs(all.mean - origin) * deviations / margin / M_SQRT2)};
}

bool change_is_suspect(const struct change *change)
{
    return !change_is_slower(change) && change->percent > change->threshold &&
           (change->percent > NOISE_SUSPECT_PERCENT || !change_has_interval(change));
}
