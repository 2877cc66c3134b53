/* Whether a case got slower. docs/drivers.md states the test. */
#pragma once

#include "harness/results/run.h"

/* In the order in which they are shown. */
enum verdict {
    VERDICT_MISCOUNT,
    VERDICT_TURNED_LOSSY, /* it counted right before, though nothing guaranteed that */
    VERDICT_SLOWER,
    VERDICT_FAILED,
    VERDICT_MISSING,
    VERDICT_NEWLY_SKIPPED,
    VERDICT_NO_BASELINE, /* it failed or miscounted before */
    VERDICT_UNDECIDED,
    VERDICT_FASTER,
    VERDICT_SAME,
    VERDICT_ADDED,   /* it was absent or skipped before */
    VERDICT_SKIPPED, /* on both sides */
    VERDICTS
};
extern const char *const verdict_names[];

struct change {
    const struct record *before, *after; /* one may be NULL */
    size_t group;                        /* the caller's: which GPU */
    enum verdict verdict;
    bool gates;
    bool timed;               /* on both sides, so test.difference is the logarithm of the ratio of the times */
    bool tested;              /* in two or more processes on both sides, so the rest of the test holds too */
    bool refuted;             /* it looked slower, and fresh processes did not bear that out; the test is on those */
    bool open;                /* undecided, and a slowdown past the threshold is not ruled out */
    bool suspect;             /* undecided, but it looks slower than the noise to be expected of it explains */
    double threshold_percent; /* the one asked for, or the resolution of a very short case if that is more */
    double expected_variance; /* of one process's log time: harness/results/noise.h */
    struct welch test;        /* p is corrected once the changes are judged */
};

struct change_list {
    struct change *changes;
    size_t count;
};

/* A case that is timed on both sides stays undecided until it is judged. */
struct change *changes_add(struct change_list *list, size_t group, const struct record *before,
                           const struct record *after);

/* Tests a timed change anew, with another expected variance. */
void change_expect(struct change *change, double variance);

/* Gives each change its verdict, correcting for their number and for so many more that are judged elsewhere. */
void changes_judge(struct change_list *list, double threshold_percent, size_t elsewhere);

/* By group, then the worst first. */
void changes_sort(struct change_list *list);

static inline const struct record *change_record(const struct change *change)
{
    return change->after ? change->after : change->before;
}

static inline bool change_is_slower(const struct change *change)
{
    return change->gates && change->verdict == VERDICT_SLOWER;
}

double change_percent(const struct change *change);

/* The log times of the new run that the verdict rests on. */
const struct moments *change_new_times(const struct change *change);

/* The uncorrected 90% interval of a change that was tested. */
void change_interval(const struct change *change, double *low_percent, double *high_percent);

/* Whether the time of this case can decide a verdict. */
bool record_gates(const struct record *record);
