#include "pairing.h"

#include "harness/base/memory.h"

#include <stdlib.h>

/* A case is noisy if its noise raises its limit by more than this, its resolution and the threshold. */
#define NOISY_PERCENT 3.0

/* A slow process must not excuse the others. So the noise is taken from each case's faster half, and is halved, which
 * leaves a run that is about as steady as its reference with that one's noise. */
void pairing_expect_noise(struct pairing *pairing)
{
    double *spreads = memory_zeroed(pairing->count, sizeof *spreads);
    size_t count = 0;
    for (const struct judged_case *c = pairing->cases; c < pairing->cases + pairing->count; c++)
        if (c->timed)
            spreads[count++] = log(c->after->time_ns / c->after->fastest_ns);
    double variance = count ? pow(statistics_median(spreads, count) / 2, 2) : 0;
    for (struct judged_case *c = pairing->cases; c < pairing->cases + pairing->count; c++)
        c->expected_variance = fmax(c->expected_variance, variance);
    free(spreads);
}

const struct judged_case *pairing_slowest(const struct pairing *p, const struct group *group)
{
    const struct judged_case *c = p->cases;
    while (!c->timed || !group_has(group, c->after))
        c++;
    return c;
}

bool run_is_all_skipped(const struct run *run)
{
    for (size_t i = 0; run && i < run->count; i++)
        if (run->records[i].status != CASE_SKIPPED)
            return false;
    return run && run->count;
}

/* A copy may have been saved by a spreadsheet, and so have rounded times. Two measurements never agree as closely. */
static bool is_one_run(const struct pairing *pairing)
{
    const struct run *before = pairing->before, *after = pairing->after;
    bool same = before && after && pairing_judged(pairing) && runs_agree(before, after, "started") &&
                runs_agree(before, after, "gpu_uuid") && runs_agree(before, after, "driver_version");
    for (const struct judged_case *c = pairing->cases; same && c < pairing->cases + pairing->count; c++)
        same = !c->timed || fabs(c->after->log_times.mean - c->before->log_times.mean) < 1e-4;
    return same;
}

static void count_cases(struct pairing *pairing, double threshold_percent)
{
    for (const struct judged_case *c = pairing->cases; c < pairing->cases + pairing->count && c->gates; c++) {
        pairing->tally[c->verdict]++;
        pairing->suspects += case_is_suspect(c);
        pairing->noisy +=
            c->timed && c->change.limit - c->change.threshold >
                            fmax(fmax(NOISY_PERCENT, threshold_percent), record_resolution_percent(c->before));
    }
}

void pairing_conclude(struct pairing *pairing, double threshold_percent)
{
    cases_sort(pairing->cases, pairing->count);
    count_cases(pairing, threshold_percent);
    const struct run *before = pairing->before, *after = pairing->after;
    const size_t *tally = pairing->tally, judged = pairing_judged(pairing);
    bool comparable = after && (!before || runs_agree(before, after, "gpu"));
    /* The few cases that options pick are no measure of their run. */
    bool picked = before && before->left_out > judged && judged && isfinite(pairing->cases->change.limit);
    const bool found[FINDING_KINDS] = {
        [FOUND_MISCOUNT] = tally[VERDICT_MISCOUNT],
        [FOUND_TURNED_LOSSY] = tally[VERDICT_TURNED_LOSSY],
        [FOUND_SLOWER_CASE] = tally[VERDICT_SLOWER],
        [FOUND_SLOWER_OVERALL] = change_is_slower(&pairing->overall.change),
        [FOUND_SLOWER_GROUP] = pairing->slow_group_count,
        [FOUND_NO_NEW_RUN] = !after,
        [FOUND_OTHER_MODEL] = after && !comparable,
        [FOUND_POOR_NEW_RUN] = after && (after->incomplete || run_is_all_skipped(after)),
        [FOUND_POOR_OLD_RUN] = before && (before->incomplete || run_is_all_skipped(before)),
        [FOUND_SAME_RUN] = is_one_run(pairing),
        [FOUND_OLD_DRIVER] = pairing->old_driver,
        [FOUND_NOT_REPEATED] = after && after->not_repeated,
        [FOUND_FAILED] = tally[VERDICT_FAILED],
        [FOUND_MISSING] = tally[VERDICT_MISSING],
        [FOUND_NEWLY_SKIPPED] = tally[VERDICT_NEWLY_SKIPPED],
        [FOUND_NO_BASELINE] = tally[VERDICT_NO_BASELINE],
        [FOUND_NOTHING_TO_COMPARE] = comparable && !judged && !pairing->newcomer,
        [FOUND_MOSTLY_NEW] = judged && tally[VERDICT_ADDED] > judged,
        [FOUND_SUSPECT] = pairing->suspects,
        [FOUND_NOISE] = 2 * pairing->noisy > judged && !picked,
    };
    enum finding_kind last_failure = pairing->stand_in ? FOUND_TURNED_LOSSY : FOUND_SLOWER_GROUP;
    for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
        if (found[kind] && !pairing->findings)
            pairing->status = kind <= last_failure ? STATUS_WRONG : STATUS_UNJUDGED;
        pairing->findings |= found[kind] ? 1u << kind : 0;
    }
}
