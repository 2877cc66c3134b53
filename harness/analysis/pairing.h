/* One GPU against its reference: a baseline, the others of its fleet, or a point in its history. */
#pragma once

#include "group.h"

/* What keeps a GPU from passing. The first few fail it, and the rest leave it unjudged. report/ words them. */
enum finding_kind {
    FOUND_MISCOUNT,
    FOUND_TURNED_LOSSY,
    FOUND_SLOWER_CASE,
    FOUND_SLOWER_OVERALL,
    FOUND_SLOWER_GROUP,
    FOUND_NO_NEW_RUN,
    FOUND_OTHER_MODEL,
    FOUND_POOR_OLD_RUN, /* incomplete, or wholly skipped */
    FOUND_POOR_NEW_RUN,
    FOUND_SAME_RUN,
    FOUND_OLD_DRIVER,
    FOUND_NOT_REPEATED,
    FOUND_FAILED,
    FOUND_MISSING,
    FOUND_NEWLY_SKIPPED,
    FOUND_NO_BASELINE,
    FOUND_NOTHING_TO_COMPARE,
    FOUND_MOSTLY_NEW,
    FOUND_SUSPECT,
    FOUND_NOISE,
    FINDING_KINDS
};

struct pairing {
    const struct run *before, *after; /* one may be NULL */
    const struct run *typical;        /* in a fleet there is no run before; settings are held against this one */
    bool newcomer;                    /* it needs no baseline, but must count right */
    bool stand_in;   /* `before` is of another card, and healthy cards differ, so a slowdown proves nothing */
    bool old_driver; /* a rollout that reached other GPUs did not reach this one */

    struct judged_case *cases; /* the worst first */
    size_t count;
    struct group overall, *slow_groups; /* the worst first */
    size_t slow_group_count;

    size_t tally[VERDICTS], suspects; /* of the cases that gate */
    size_t noisy;                     /* likewise: those whose interval is too wide to be of use */
    unsigned findings;                /* a bit for each kind */
    enum status status;
};

/* Raises each case's expected variance if the new run is much noisier than its reference. Call it once the cases are
 * paired. */
void pairing_expect_noise(struct pairing *pairing);

/* Sorts and counts the judged cases, and sets the findings and the status. */
void pairing_conclude(struct pairing *pairing, double threshold_percent);

/* Of a group that has timed cases. */
const struct judged_case *pairing_slowest(const struct pairing *p, const struct group *group);

/* Whether no case of the run was even tried. */
bool run_is_all_skipped(const struct run *run);

static inline bool pairing_found(const struct pairing *pairing, enum finding_kind kind)
{
    return pairing->findings >> kind & 1;
}

static inline size_t pairing_judged(const struct pairing *pairing)
{
    const size_t *tally = pairing->tally;
    return tally[VERDICT_SLOWER] + tally[VERDICT_UNDECIDED] + tally[VERDICT_FASTER] + tally[VERDICT_SAME];
}

static inline const struct run *pairing_run(const struct pairing *pairing)
{
    return pairing->after ? pairing->after : pairing->before;
}

static inline const struct run *pairing_reference(const struct pairing *pairing)
{
    return pairing->before ? pairing->before : pairing->typical;
}

static inline bool runs_agree(const struct run *a, const struct run *b, const char *key)
{
    return text_equal(run_setting(a, key), run_setting(b, key));
}
