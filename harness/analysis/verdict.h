/* The verdict on one case. */
#pragma once

#include "change.h"
#include "harness/results/run.h"

/* The worst first. */
enum verdict {
    VERDICT_MISCOUNT,
    VERDICT_TURNED_LOSSY, /* it counted right before, though nothing guaranteed that */
    VERDICT_SLOWER,
    VERDICT_FAILED,
    VERDICT_MISSING,
    VERDICT_NEWLY_SKIPPED,
    VERDICT_NO_BASELINE, /* it failed or miscounted before */
    VERDICT_UNDECIDED,   /* the estimate is past the threshold, and the interval is not */
    VERDICT_FASTER,
    VERDICT_SAME,
    VERDICT_ADDED,   /* it was absent or skipped before */
    VERDICT_SKIPPED, /* on both sides */
    VERDICTS
};
extern const char *const verdict_names[];

struct judged_case {
    const struct record *before, *after; /* one may be NULL */
    enum verdict verdict;
    bool gates;
    bool timed;               /* on both sides; only then is there a change */
    double expected_variance; /* of one process's log time */
    struct change change;
};

/* A case that is timed on both sides stays undecided until case_judge. */
struct judged_case case_pair(const struct record *before, const struct record *after);
void case_judge(struct judged_case *c, struct rule rule);

enum verdict verdict_of(const struct change *change);

/* Whether the time of this case can decide a verdict. */
bool record_gates(const struct record *record);

/* A time of a few microseconds cannot be judged more finely than this. */
static inline double record_resolution_percent(const struct record *record)
{
    return 100 * noise_resolution(&record->noise, &record->log_times);
}

static inline const struct record *case_record(const struct judged_case *c)
{
    return c->after ? c->after : c->before;
}

static inline bool case_is_slower(const struct judged_case *c)
{
    return c->gates && c->verdict == VERDICT_SLOWER;
}

static inline bool case_is_suspect(const struct judged_case *c)
{
    return c->timed && change_is_suspect(&c->change);
}

/* Whether it keeps its GPU from passing, if it gates. */
static inline bool case_is_finding(const struct judged_case *c)
{
    return c->verdict < VERDICT_UNDECIDED || case_is_suspect(c);
}

/* Those that gate first, and of them the findings; then the slowest. */
void cases_sort(struct judged_case *cases, size_t count);
