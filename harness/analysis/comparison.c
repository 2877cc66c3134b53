#include "comparison.h"

#include "harness/base/memory.h"

#include <stdlib.h>

enum { OVERALL_CASES_MIN = 20, CONFIRMING_SAMPLE = 100 };

/* The threshold for a whole run is a quarter of a case's. But whoever widens the threshold means to let broad changes
 * pass too, so it is never lower by more than this. */
#define OVERALL_PERCENT_BELOW_MAX 1.5

/* One disturbed run must not make a case look noisy on every card. */
#define LENT_VARIANCE_MAX (0.03 * 0.03)

struct pairing *comparison_add(struct comparison *comparison, const struct run *before, const struct run *after)
{
    struct pairing *p = APPEND(comparison->pairings, comparison->count);
    *p = (struct pairing){.before = before, .after = after, .newcomer = !before};
    /* Times on another model mean nothing, but a miscount is a miscount. */
    const struct run *baseline = before && after && runs_agree(before, after, "gpu") ? before : &(struct run){0};
    for (size_t i = 0; i < baseline->count; i++)
        *APPEND(p->cases, p->count) = case_pair(&baseline->records[i], run_find(after, baseline->records[i].name));
    for (size_t i = 0; after && i < after->count; i++)
        if (!run_find(baseline, after->records[i].name))
            *APPEND(p->cases, p->count) = case_pair(NULL, &after->records[i]);
    return p;
}

static bool changed_driver(const struct pairing *p)
{
    return p->before && p->after && !runs_agree(p->before, p->after, "driver_version");
}

/* Whether other GPUs moved to a new driver, and this one stayed on a driver that none moved to. */
static bool missed_rollout(const struct comparison *comparison, const struct pairing *own)
{
    bool rolled_out = false;
    if (!own->before || !own->after)
        return false;
    for (const struct pairing *p = comparison->pairings; p < comparison->pairings + comparison->count; p++)
        if (changed_driver(p)) {
            if (runs_agree(p->after, own->after, "driver_version"))
                return false;
            rolled_out = true;
        }
    return rolled_out;
}

void comparison_add_by_gpu(struct comparison *comparison, const struct collection *before,
                           const struct collection *after)
{
    for (const struct run *run = before->runs; run < before->runs + before->count; run++)
        comparison_add(comparison, run, collection_find_gpu(after, run_setting(run, "gpu_uuid")));
    for (const struct run *run = after->runs; run < after->runs + after->count; run++)
        if (!collection_find_gpu(before, run_setting(run, "gpu_uuid")))
            comparison_add(comparison, NULL, run);
    for (size_t i = 0; i < comparison->count; i++)
        comparison->pairings[i].old_driver = missed_rollout(comparison, &comparison->pairings[i]);
}

static bool is_of_model(const struct pairing *p, const struct run *model)
{
    return p->before && runs_agree(p->before, model, "gpu");
}

/* A case's noise on the other cards of its model shows what five processes can all miss, such as a second mode. */
static void borrow_noise(struct comparison *comparison, const struct run *model)
{
    struct moments *variances = memory_zeroed(model->count, sizeof *variances);
    for (int lending = 0; lending <= 1; lending++)
        for (struct pairing *p = comparison->pairings; p < comparison->pairings + comparison->count; p++)
            for (size_t i = 0, count = is_of_model(p, model) ? p->count : 0; i < count; i++) {
                struct judged_case *c = &p->cases[i];
                const struct record *known = c->timed ? run_find(model, c->before->name) : NULL;
                struct moments *shared = known ? &variances[known - model->records] : NULL;
                if (shared && !lending)
                    moments_add(shared, fmin(moments_variance(&c->before->log_times), LENT_VARIANCE_MAX));
                else if (shared && shared->count > 1)
                    c->expected_variance = fmax(c->expected_variance, shared->mean);
            }
    free(variances);
}

struct group comparison_group(const struct pairing *pairing, const char *family, double threshold_percent, size_t gpus)
{
    struct group group = {family ? GROUP_FAMILY : GROUP_ALL, family, pairing->overall.by_mean};
    struct rule rule = {fmax(threshold_percent / 4, threshold_percent - OVERALL_PERCENT_BELOW_MAX), gpus};
    group_measure(&group, pairing->cases, pairing->count, family ? INFINITY : threshold_percent,
                  family ? 1 : OVERALL_CASES_MIN, rule);
    return group;
}

void comparison_judge(struct comparison *comparison)
{
    struct pairing *first = comparison->pairings, *end = first + comparison->count;
    for (const struct pairing *p = first; p < end; p++) {
        const struct pairing *earliest = first;
        while (p->before && !is_of_model(earliest, p->before))
            earliest++;
        if (p->before && earliest == p)
            borrow_noise(comparison, p->before);
    }
    for (struct pairing *p = first; p < end; p++) {
        pairing_expect_noise(p);
        for (struct judged_case *c = p->cases; c < p->cases + p->count; c++)
            if (c->timed)
                case_judge(c, (struct rule){fmax(comparison->threshold_percent, record_resolution_percent(c->before)),
                                            comparison->count});
        p->overall = comparison_group(p, NULL, comparison->threshold_percent, comparison->count);
    }
    comparison_conclude(comparison);
}

static int severity(const struct pairing *p)
{
    return pairing_found(p, FOUND_MISCOUNT) + (p->status == STATUS_WRONG) + (p->status != STATUS_OK);
}

static int compare_pairings(const void *left, const void *right)
{
    const struct pairing *a = *(const struct pairing *const *)left, *b = *(const struct pairing *const *)right;
    if (severity(a) != severity(b))
        return severity(b) - severity(a);
    if (a->overall.change.percent != b->overall.change.percent)
        return a->overall.change.percent > b->overall.change.percent ? -1 : 1;
    return (a > b) - (a < b);
}

void comparison_conclude(struct comparison *comparison)
{
    comparison->ranked = memory_zeroed(comparison->count, sizeof *comparison->ranked);
    for (size_t i = 0; i < comparison->count; i++) {
        pairing_conclude(&comparison->pairings[i], comparison->threshold_percent);
        comparison->ranked[i] = &comparison->pairings[i];
    }
    qsort(comparison->ranked, comparison->count, sizeof *comparison->ranked, compare_pairings);
    comparison->status = comparison->count ? comparison->ranked[0]->status : STATUS_UNJUDGED;
}

struct comparison comparison_of(const struct run *before, const struct run *after, double threshold_percent)
{
    struct comparison comparison = {.threshold_percent = threshold_percent};
    comparison_add(&comparison, before, after);
    comparison_judge(&comparison);
    return comparison;
}

/* A case is open if it looks slower and that is not both shown and confirmed. So is a sample of the cases, if the run
 * is slower overall, and every case if it is too noisy. */
bool *comparison_open_cases(const struct run *before, const struct run *after, double threshold_percent)
{
    struct comparison comparison = comparison_of(before, after, threshold_percent);
    const struct pairing *p = comparison.pairings;
    bool *open = memory_zeroed(after->count, sizeof *open);
    bool sample = pairing_found(p, FOUND_SLOWER_OVERALL) && !p->overall.confirmed;
    for (const struct judged_case *c = p->cases; c < p->cases + p->count; c++) {
        if (!c->gates || !c->timed || c->before->log_times.count < 2)
            continue;
        size_t position = (size_t)(c->after - after->records);
        bool settled = c->verdict == VERDICT_SLOWER
                           ? c->after->confirming.count >= 2
                           : c->change.percent <= c->change.threshold && c->after->log_times.count >= 2 &&
                                 !pairing_found(p, FOUND_NOISE);
        open[position] = !settled || (sample && position % (1 + pairing_judged(p) / CONFIRMING_SAMPLE) == 0);
    }
    comparison_free(&comparison);
    return open;
}

void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->count; i++) {
        free(comparison->pairings[i].cases);
        free(comparison->pairings[i].slow_groups);
    }
    free(comparison->pairings);
    free(comparison->ranked);
}
