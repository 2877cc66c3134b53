#include "verdict.h"

#include "harness/base/memory.h"
#include "harness/results/gating.h"

#include <stdlib.h>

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

struct judged_case case_pair(const struct record *before, const struct record *after)
{
    struct judged_case c = {before, after, verdict_from_status(before, after)};
    c.timed = before && after && c.verdict == VERDICT_UNDECIDED;
    if (c.timed) {
        c.gates = record_gates(before) || record_gates(after);
        /* The processes show most of the sampling error themselves. Half of it is for when they agree by chance. */
        c.expected_variance = before->noise.typical_variance + pow(before->noise.sampling_error / 2, 2);
        return c;
    }
    /* Races and hazards go wrong by chance. */
    bool trusted =
        before && c.verdict == VERDICT_TURNED_LOSSY && before->exactness != RACY && record_is_counting(before);
    c.gates = c.verdict == VERDICT_MISCOUNT || trusted || (before && before->exactness == EXACT) ||
              (after && after->exactness == EXACT);
    return c;
}

enum verdict verdict_of(const struct change *change)
{
    if (change_is_slower(change))
        return VERDICT_SLOWER;
    if (change_is_faster(change))
        return VERDICT_FASTER;
    return fabs(change->percent) > change->threshold || !change_has_interval(change) ? VERDICT_UNDECIDED : VERDICT_SAME;
}

void case_judge(struct judged_case *c, struct rule rule)
{
    const struct record *after = c->after;
    double *times = memory_zeroed(after->row_count, sizeof *times);
    struct evidence evidence = {c->before->log_times, times, 0, c->expected_variance,
                                after->confirming.count >= 2 ? after->confirming.mean : NAN};
    for (const struct trial_row *row = after->rows; row < after->rows + after->row_count; row++)
        if (row->time_ns)
            times[evidence.count++] = log(row->time_ns);
    c->change = change_measure(&evidence, rule);
    c->verdict = verdict_of(&c->change);
    free(times);
}

static int rank_of(const struct judged_case *c)
{
    return (c->gates ? 0 : VERDICTS) + (int)(c->timed && !case_is_finding(c) ? VERDICT_SAME : c->verdict);
}

static int compare_cases(const void *left, const void *right)
{
    const struct judged_case *a = left, *b = right;
    if (rank_of(a) != rank_of(b))
        return rank_of(a) - rank_of(b);
    if (a->change.percent != b->change.percent)
        return a->change.percent > b->change.percent ? -1 : 1;
    return strcmp(case_record(a)->name, case_record(b)->name);
}

void cases_sort(struct judged_case *cases, size_t count)
{
    if (count)
        qsort(cases, count, sizeof *cases, compare_cases);
}
