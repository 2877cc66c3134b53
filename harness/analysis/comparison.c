#include "comparison.h"

#include "band.h"
#include "borrowing.h"
#include "conclusion.h"
#include "harness/base/memory.h"

#include <stdlib.h>

enum { CONFIRMING_SAMPLE = 100, ROLLOUT_DEVIATIONS = 5 };

/* While few cases are open, only those that lie this near the threshold can still change the verdict. */
#define OPEN_THRESHOLDS 0.75

void comparison_add(struct comparison *comparison, const struct run *before, const struct run *after)
{
    size_t group = comparison->count;
    *APPEND(comparison->pairings, comparison->count) = (struct pairing){.before = before, .after = after};
    if (!after)
        return;
    /* Times on another model mean nothing, but a miscount is a miscount. */
    const struct run *baseline = before && runs_agree(before, after, "gpu") ? before : &(struct run){0};
    for (size_t i = 0; i < baseline->count; i++)
        changes_add(&comparison->list, group, &baseline->records[i], run_find(after, baseline->records[i].name));
    for (size_t i = 0; i < after->count; i++)
        if (!run_find(baseline, after->records[i].name))
            changes_add(&comparison->list, group, NULL, &after->records[i]);
}

static void mark_stale(struct comparison *comparison)
{
    struct pairing *first = comparison->pairings, *end = first + comparison->count;
    bool rolled_out = false;
    for (const struct pairing *p = first; p < end; p++)
        rolled_out |= p->before && p->after && !runs_agree(p->before, p->after, "driver_version");
    for (struct pairing *p = first; rolled_out && p < end; p++)
        p->stale = p->before && p->after && runs_agree(p->before, p->after, "driver_version") &&
                   strcmp(run_setting(p->after, "started"), run_setting(p->before, "started")) < 0;
}

void comparison_add_by_gpu(struct comparison *comparison, const struct collection *before,
                           const struct collection *after)
{
    for (const struct run *run = before->runs; run < before->runs + before->count; run++)
        comparison_add(comparison, run, collection_find_gpu(after, run_setting(run, "gpu_uuid")));
    for (const struct run *run = after->runs; run < after->runs + after->count; run++)
        if (!collection_find_gpu(before, run_setting(run, "gpu_uuid"))) {
            comparison_add(comparison, NULL, run);
            comparison->pairings[comparison->count - 1].newcomer = true;
        }
    mark_stale(comparison);
}

void comparison_tally(struct comparison *comparison)
{
    changes_sort(&comparison->list);
    for (size_t i = 0; i < comparison->list.count; i++) {
        const struct change *change = &comparison->list.changes[i];
        struct pairing *pairing = &comparison->pairings[change->group];
        if (!pairing->count++)
            pairing->changes = change;
        pairing->tally[change->verdict] += change->gates;
        pairing->open += change->gates && change->open;
    }
}

/* Runs drift a little as wholes, and among many GPUs one drifts furthest. Unless most of them moved, it must stand out.
 */
static void judge_overall(struct comparison *comparison)
{
    struct pairing *first = comparison->pairings, *end = first + comparison->count;
    double *percents = memory_zeroed(comparison->count, sizeof *percents);
    size_t count = 0;
    for (struct pairing *p = first; p < end; p++) {
        p->overall = overall_judge(p->changes, p->count, p->before, p->after, comparison->threshold_percent,
                                   comparison->count + comparison->repeats);
        if (p->overall.cases)
            percents[count++] = p->overall.percent;
    }
    struct band band = count ? band_find(percents, count, 0, ROLLOUT_DEVIATIONS) : (struct band){0};
    for (struct pairing *p = first; p < end; p++)
        if (p->overall.verdict == VERDICT_SLOWER && band.middle <= p->overall.limit_percent &&
            p->overall.percent - band.middle <= band.reach)
            p->overall.verdict = VERDICT_SAME;
    free(percents);
}

void comparison_judge(struct comparison *comparison)
{
    /* A filter must not make a case easier to fail than it is in the whole run. */
    size_t elsewhere = comparison->repeats * comparison->list.count;
    for (const struct pairing *p = comparison->pairings; p < comparison->pairings + comparison->count; p++)
        elsewhere += p->before ? p->before->left_out : 0;
    if (comparison->count > 1)
        borrow_from_other_gpus(comparison);
    changes_judge(&comparison->list, comparison->threshold_percent, elsewhere);
    comparison_tally(comparison);
    judge_overall(comparison);
    comparison_conclude(comparison);
}

static int severity(enum status status)
{
    return status == STATUS_WRONG ? 2 : status != STATUS_OK;
}

static int compare_pairings(const void *left, const void *right)
{
    const struct pairing *a = *(const struct pairing *const *)left, *b = *(const struct pairing *const *)right;
    if (a->status != b->status)
        return severity(b->status) - severity(a->status);
    if (!a->tally[VERDICT_MISCOUNT] != !b->tally[VERDICT_MISCOUNT])
        return a->tally[VERDICT_MISCOUNT] ? -1 : 1;
    if (a->overall.percent != b->overall.percent)
        return a->overall.percent > b->overall.percent ? -1 : 1;
    return (a > b) - (a < b);
}

void comparison_conclude(struct comparison *comparison)
{
    comparison->ranked = memory_zeroed(comparison->count, sizeof *comparison->ranked);
    for (size_t i = 0; i < comparison->count; i++) {
        conclusion_draw(comparison, &comparison->pairings[i]);
        comparison->ranked[i] = &comparison->pairings[i];
    }
    qsort(comparison->ranked, comparison->count, sizeof *comparison->ranked, compare_pairings);
    comparison->status = comparison->count ? comparison->ranked[0]->status : STATUS_UNJUDGED;
}

bool *comparison_open_cases(const struct run *before, const struct run *after, double threshold_percent)
{
    struct comparison comparison = {.threshold_percent = threshold_percent};
    comparison_add(&comparison, before, after);
    comparison_judge(&comparison);
    const struct pairing *pairing = comparison.pairings;
    bool *open = memory_zeroed(after->count, sizeof *open);
    bool sample = pairing->overall.verdict == VERDICT_SLOWER && !pairing->overall.confirmed;
    bool many_open = (double)pairing->open > OPEN_SHARE_MAX * (double)pairing_judged(pairing);
    for (size_t i = 0, stride = 1 + pairing_judged(pairing) / CONFIRMING_SAMPLE; i < pairing->count; i++) {
        const struct change *c = &pairing->changes[i];
        if (!c->gates || !c->timed)
            continue;
        size_t position = (size_t)(c->after - after->records);
        open[position] =
            (c->open && (many_open || !c->tested || change_percent(c) > OPEN_THRESHOLDS * c->threshold_percent)) ||
            (c->verdict == VERDICT_SLOWER && c->after->confirming.count < 2) || (sample && position % stride == 0);
    }
    comparison_free(&comparison);
    return open;
}

void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->count; i++)
        free(comparison->pairings[i].slow_groups);
    free(comparison->list.changes);
    free(comparison->pairings);
    free(comparison->ranked);
}
