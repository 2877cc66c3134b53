#include "verdict.h"

#include "harness/base/memory.h"
#include "harness/results/gating.h"

#include <math.h>
#include <stdlib.h>

#define SIGNIFICANCE 0.005
#define CONFIDENCE 0.90

const char *const verdict_names[] = {"miscount",    "turned lossy", "slower", "failed", "missing", "newly skipped",
                                     "no baseline", "undecided",    "faster", "same",   "new",     "skipped"};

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
    if (before->status == CASE_OK && after->status == CASE_LOSSY)
        return VERDICT_TURNED_LOSSY;
    return record_timed(before) ? VERDICT_UNDECIDED : VERDICT_NO_BASELINE;
}

static bool status_gates(const struct change *change)
{
    const struct record *before = change->before, *after = change->after;
    /* Races and hazards go wrong by chance. */
    bool trusted = change->verdict == VERDICT_TURNED_LOSSY && before->exactness != RACY && record_is_counting(before);
    return change->verdict == VERDICT_MISCOUNT || trusted || (before && before->exactness == EXACT) ||
           (after && after->exactness == EXACT);
}

const struct moments *change_new_times(const struct change *change)
{
    return change->refuted ? &change->after->confirming : &change->after->log_times;
}

/* Both sides share one moderated variance, unless a side's own is larger. */
static void run_test(struct change *change)
{
    const struct moments *sides[2] = {&change->before->log_times, change_new_times(change)};
    change->tested = sides[0]->count >= 2 && sides[1]->count >= 2;
    change->test.difference = sides[1]->mean - sides[0]->mean;
    if (!change->tested)
        return;
    double freedom = sides[0]->count + sides[1]->count - 2;
    double shared = noise_variance(change->expected_variance, sides[0]->squares + sides[1]->squares, freedom);
    struct estimate means[2];
    for (int i = 0; i < 2; i++)
        means[i] = (struct estimate){sides[i]->mean, fmax(shared, moments_variance(sides[i])) / sides[i]->count,
                                     (NOISE_EXPECTED_WEIGHT + freedom) / 2};
    change->test = statistics_welch(means[0], means[1]);
}

void change_expect(struct change *change, double variance)
{
    change->expected_variance = variance;
    run_test(change);
}

struct change *changes_add(struct change_list *list, size_t group, const struct record *before,
                           const struct record *after)
{
    struct change *change = APPEND(list->changes, list->count);
    *change = (struct change){before, after, group, .verdict = verdict_from_status(before, after)};
    change->timed = before && after && change->verdict == VERDICT_UNDECIDED;
    change->gates = change->timed ? record_gates(before) || record_gates(after) : status_gates(change);
    if (change->timed)
        change_expect(change, (before->noise.expected_variance + after->noise.expected_variance) / 2);
    return change;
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

/* The processes that made a case look slower were picked for it, so they cannot outvote those added to confirm it. */
static void heed_confirmation(struct change *change)
{
    const struct moments *fresh = &change->after->confirming;
    change->refuted = change_percent(change) > change->threshold_percent && fresh->count >= 2 &&
                      100 * expm1(fresh->mean - change->before->log_times.mean) <= change->threshold_percent;
    if (change->refuted)
        run_test(change);
}

/* Among more cases, the luckless one strays further: about sqrt(2 ln n) standard errors. */
static bool is_suspect(const struct change *change, size_t cases)
{
    double error =
        sqrt(change->expected_variance * (1 / change->before->log_times.count + 1 / change_new_times(change)->count));
    double chance_percent = change->tested ? 100 * error * sqrt(2 * log((double)cases)) : 0;
    return change_percent(change) > change->threshold_percent + chance_percent;
}

void changes_judge(struct change_list *list, double threshold_percent, size_t elsewhere)
{
    for (size_t i = 0; i < list->count; i++) {
        struct change *c = &list->changes[i];
        if (!c->timed)
            continue;
        c->threshold_percent =
            fmax(threshold_percent, 100 * noise_resolution(&c->before->noise, &c->before->log_times));
        heed_confirmation(c);
    }
    /* Cases that cannot gate are corrected among themselves, so that they take no power from those that can. */
    double **p = memory_zeroed(list->count, sizeof *p);
    for (int gates = 0; gates <= 1; gates++) {
        size_t count = 0;
        for (size_t i = 0; i < list->count; i++)
            if (list->changes[i].tested && list->changes[i].gates == gates)
                p[count++] = &list->changes[i].test.p;
        statistics_holm(p, count, elsewhere);
    }
    free(p);
    for (size_t i = 0; i < list->count; i++) {
        struct change *c = &list->changes[i];
        if (c->tested)
            c->verdict = verdict_from_test(c);
        c->open = c->verdict == VERDICT_UNDECIDED && (!c->tested || change_percent(c) > c->threshold_percent ||
                                                      !clear_of(&c->test, log1p(c->threshold_percent / 100)));
        c->suspect = c->open && is_suspect(c, list->count + elsewhere);
    }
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

void changes_sort(struct change_list *list)
{
    if (list->count)
        qsort(list->changes, list->count, sizeof *list->changes, compare_changes);
}
