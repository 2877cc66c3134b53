#include "verdict.h"

#include "harness/base/memory.h"
#include "harness/results/gating.h"

#include <math.h>
#include <stdlib.h>

#define SIGNIFICANCE 0.05
#define CONFIDENCE 0.90

const char *const verdict_names[] = {"miscount",  "slower", "failed", "missing", "newly skipped", "no baseline",
                                     "undecided", "faster", "same",   "new",     "skipped"};

bool record_gates(const struct record *record)
{
    return record && time_gates(record->exactness, record->suite);
}

static enum verdict verdict_from_status(const struct record *before, const struct record *after)
{
    if (!after)
        return VERDICT_MISSING;
    if (after->status == CASE_MISCOUNT || (after->status == CASE_LOSSY && after->exactness == EXACT))
        return VERDICT_MISCOUNT;
    if (after->status == CASE_FAILED)
        return VERDICT_FAILED;
    if (after->status == CASE_SKIPPED)
        return !before || before->status == CASE_SKIPPED ? VERDICT_SKIPPED : VERDICT_NEWLY_SKIPPED;
    if (!before || before->status == CASE_SKIPPED)
        return VERDICT_ADDED;
    return record_timed(before) ? VERDICT_UNDECIDED : VERDICT_NO_BASELINE;
}

void changes_add(struct change_list *list, size_t group, const struct record *before, const struct record *after)
{
    struct change *change = APPEND(list->changes, list->count);
    *change = (struct change){before, after, group, .verdict = verdict_from_status(before, after)};
    change->timed = change->verdict == VERDICT_UNDECIDED;
    if (!before || !after || !change->timed) {
        change->gates = change->verdict == VERDICT_MISCOUNT || (before && before->exactness == EXACT) ||
                        (after && after->exactness == EXACT);
        return;
    }
    change->gates = record_gates(before) || record_gates(after);
    change->tested = before->log_times.count >= 2 && after->log_times.count >= 2;
    if (change->tested)
        change->test = statistics_welch(&before->log_times, &after->log_times);
    change->test.difference = after->log_times.mean - before->log_times.mean;
}

double change_percent(const struct change *change)
{
    return 100 * expm1(change->test.difference);
}

void change_interval(const struct change *change, double *low_percent, double *high_percent)
{
    double margin = statistics_margin(&change->test, CONFIDENCE);
    *low_percent = 100 * expm1(change->test.difference - margin);
    *high_percent = 100 * expm1(change->test.difference + margin);
}

/* The interval stops short of a bound exactly when a t-test tells the estimate from that bound. */
static bool clear_of(const struct welch *test, double bound)
{
    return !test->standard_error || isinf(bound) ||
           statistics_t_tails((bound - test->difference) / test->standard_error, test->degrees_of_freedom) <
               1 - CONFIDENCE;
}

static enum verdict verdict_from_test(const struct change *change)
{
    double percent = change_percent(change), share = change->threshold_percent / 100;
    if (fabs(percent) > change->threshold_percent)
        return change->test.p >= SIGNIFICANCE ? VERDICT_UNDECIDED : percent > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
    bool inside = clear_of(&change->test, log1p(share)) && clear_of(&change->test, log1p(-fmin(share, 1)));
    return inside ? VERDICT_SAME : VERDICT_UNDECIDED;
}

static int compare_changes(const void *left, const void *right)
{
    const struct change *a = left, *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    if (a->gates != b->gates)
        return b->gates - a->gates;
    if (a->verdict != b->verdict)
        return (int)a->verdict - (int)b->verdict;
    if (a->test.difference != b->test.difference)
        return (a->test.difference > b->test.difference) == (a->verdict == VERDICT_FASTER) ? 1 : -1;
    return strcmp(change_record(a)->name, change_record(b)->name);
}

void changes_judge(struct change_list *list, double threshold_percent)
{
    if (!list->count)
        return;
    /* Cases that cannot gate are corrected among themselves, so that they take no power from those that can. */
    double **p = memory_zeroed(list->count, sizeof *p);
    for (int gates = 0; gates <= 1; gates++) {
        size_t count = 0;
        for (size_t i = 0; i < list->count; i++)
            if (list->changes[i].tested && list->changes[i].gates == gates)
                p[count++] = &list->changes[i].test.p;
        statistics_holm(p, count);
    }
    free(p);
    for (struct change *c = list->changes; c < list->changes + list->count; c++) {
        if (c->timed)
            c->threshold_percent =
                fmax(threshold_percent, 100 * c->before->resolution_ns / exp(c->before->log_times.mean));
        if (c->tested)
            c->verdict = verdict_from_test(c);
    }
    qsort(list->changes, list->count, sizeof *list->changes, compare_changes);
}
