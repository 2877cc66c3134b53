#include "change.h"

/* The interval reaches this many standard errors to each side. tools/false_alarms measures what that gives. */
#define DEVIATIONS 3.5

#define SUSPECT_PERCENT 10.0

enum { BISECTIONS = 24 };

struct bound {
    double mean, margin;
    double best_cap; /* the time above which a process adds more to the margin than to the mean */
};

/* From the times with none above `cap`. The variance is the pooled one plus the expected one. */
static struct bound bound_of(const struct evidence *evidence, double deviations, double cap)
{
    const struct moments *reference = &evidence->reference;
    struct moments times = {0};
    for (size_t i = 0; i < evidence->count; i++)
        moments_add(&times, fmin(evidence->times[i], cap));
    double freedom = fmax(reference->count + times.count - 2, 1);
    double scale = deviations * deviations * (1 / reference->count + 1 / times.count);
    double margin = sqrt(scale * ((reference->squares + times.squares) / freedom + evidence->expected_variance));
    return (struct bound){times.mean, margin, times.mean + margin * freedom / (scale * times.count)};
}

/* One very slow process widens an interval by more than it moves it, and could so turn a failure into a pass. But
 * times are at least as slow as the same times cut off at any cap, so the best of those lower bounds holds. */
static double lower_bound(const struct evidence *evidence, double deviations, struct bound uncapped)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < evidence->count; i++) {
        least = fmin(least, evidence->times[i]);
        most = fmax(most, evidence->times[i]);
    }
    struct bound best = uncapped;
    bool gains = most > uncapped.best_cap;
    for (int step = 0; gains && step < BISECTIONS; step++) {
        double cap = (least + most) / 2;
        best = bound_of(evidence, deviations, cap);
        *(cap > best.best_cap ? &most : &least) = cap;
    }
    return best.mean - best.margin;
}

struct change change_measure(const struct evidence *evidence, struct rule rule)
{
    double deviations = sqrt(DEVIATIONS * DEVIATIONS + 2 * log((double)rule.gpus)), origin = evidence->reference.mean;
    struct bound all = bound_of(evidence, deviations, INFINITY);
    if (!rule.one_process_does && (evidence->reference.count < 2 || evidence->count < 2))
        all.margin = all.best_cap = INFINITY;
    double low = lower_bound(evidence, deviations, all);
    /* The processes that made it look slower were picked for that, so they cannot outvote those added to confirm it. */
    return (struct change){.percent = percent_of(fmin(all.mean, evidence->confirming) - origin),
                           .low = percent_of(fmin(low, evidence->confirming) - origin),
                           .high = percent_of(all.mean + all.margin - origin),
                           .threshold = rule.threshold_percent,
                           .limit = percent_of(log_ratio_of(rule.threshold_percent) + all.mean - low),
                           .p = erfc(fabs(all.mean - origin) * deviations / all.margin / M_SQRT2)};
}

bool change_is_suspect(const struct change *change)
{
    return !change_is_slower(change) && change->percent > change->threshold &&
           (change->percent > SUSPECT_PERCENT || !change_has_interval(change));
}
