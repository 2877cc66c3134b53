#include "overall.h"

#include "harness/base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { CASES_MIN = 20 };

#define SIGNIFICANCE 0.001

/* Many cases together are known far more finely than one, so the limit is a third of the threshold. But whoever widens
 * the threshold means to let such changes pass, so it is never lower by more than this. */
#define LIMIT_PERCENT_BELOW_MAX 1.5

/* What the median case did, and its standard error. */
struct median_case {
    size_t cases;
    double difference, error;
};

static struct median_case find_median(const struct change *changes, size_t count, double threshold_percent, bool fresh)
{
    double *differences = memory_zeroed(count, sizeof *differences), *errors = memory_zeroed(count, sizeof *errors);
    struct median_case median = {0};
    for (const struct change *c = changes; c < changes + count; c++) {
        if (!c->gates || !c->tested || c->threshold_percent > threshold_percent)
            continue;
        const struct moments *times = fresh ? &c->after->confirming : &c->after->log_times;
        if (times->count < 2)
            continue;
        differences[median.cases] = times->mean - c->before->log_times.mean;
        errors[median.cases++] = c->test.standard_error;
    }
    if (median.cases < CASES_MIN)
        median.cases = 0;
    else
        median = (struct median_case){median.cases, statistics_median(differences, median.cases),
                                      statistics_median(errors, median.cases) * sqrt(M_PI_2 / (double)median.cases)};
    free(differences);
    free(errors);
    return median;
}

struct overall overall_judge(const struct change *changes, size_t count, const struct run *before,
                             const struct run *after, double threshold_percent, size_t pairs)
{
    struct median_case all = find_median(changes, count, threshold_percent, false);
    struct median_case fresh = find_median(changes, count, threshold_percent, true);
    struct overall overall = {all.cases, 100 * expm1(all.difference),
                              fmax(threshold_percent / 3, threshold_percent - LIMIT_PERCENT_BELOW_MAX), VERDICT_SAME,
                              fresh.cases > 0};
    if (!all.cases)
        return overall;
    /* The cases of a process move together, so most of the doubt is in how few processes there are. */
    struct estimate then = before->drift, now = after->drift;
    now.mean = all.difference;
    then.variance += all.error * all.error / 2;
    now.variance += all.error * all.error / 2;
    if (overall.confirmed && overall.percent > overall.limit_percent &&
        100 * expm1(fresh.difference) <= overall.limit_percent)
        overall.percent = 100 * expm1(fresh.difference);
    else if (fabs(overall.percent) > overall.limit_percent &&
             statistics_welch(then, now).p * (double)pairs < SIGNIFICANCE)
        overall.verdict = overall.percent > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
    return overall;
}
