/* The verdict on one or more GPUs, each against a baseline. */
#pragma once

#include "harness/results/collection.h"
#include "overall.h"

/* A family of cases, or a strategy's, on which a GPU is slower than its like. */
struct slow_group {
    const char *name;
    bool is_family;
    size_t cases;
    double percent, limit_percent;
};

struct pairing {
    const struct run *before, *after; /* one may be NULL */
    bool newcomer;                    /* a GPU that joined the fleet: it needs no baseline, but must count right */
    bool stale;                       /* its new run dates from before a rollout that reached other GPUs */
    const struct change *changes;     /* the worst first */
    size_t count;
    size_t tally[VERDICTS]; /* of the changes that gate */
    size_t open;            /* of the undecided among those */
    struct overall overall;

    /* In a fleet there is no run before. Each case is held against the median card, and settings against this one. */
    const struct run *typical;
    struct slow_group *slow_groups; /* the worst first */
    size_t slow_group_count;

    enum status status;
    bool in_doubt; /* it could not be judged in full, whether or not it failed as well */
    char reason[2048];
};

struct comparison {
    double threshold_percent;
    size_t repeats; /* how many more such comparisons are made, for which this one is corrected too */

    bool of_fleet;
    struct change_list list; /* a change's group is its pairing's position */
    struct pairing *pairings;
    const struct pairing **ranked; /* the worst first */
    size_t count;
    enum status status;
};

/* Start from a comparison that is zeroed but for its first two fields. */
void comparison_add(struct comparison *comparison, const struct run *before, const struct run *after);

/* Pairs two sets of runs, one for each GPU, by gpu_uuid. */
void comparison_add_by_gpu(struct comparison *comparison, const struct collection *before,
                           const struct collection *after);

void comparison_judge(struct comparison *comparison);

/* The last steps of judging, for changes that have their verdicts: sorts and counts them; then gives the statuses. */
void comparison_tally(struct comparison *comparison);
void comparison_conclude(struct comparison *comparison);

void comparison_free(struct comparison *comparison);

/* For each of the new run's cases, whether it should have fresh processes before the verdict stands: it is open,
 * or slower and not yet confirmed, or one of a sample that is to confirm a slowdown overall. The caller frees the
 * array. */
bool *comparison_open_cases(const struct run *before, const struct run *after, double threshold_percent);

static inline size_t pairing_judged(const struct pairing *pairing)
{
    const size_t *tally = pairing->tally;
    return tally[VERDICT_SLOWER] + tally[VERDICT_UNDECIDED] + tally[VERDICT_FASTER] + tally[VERDICT_SAME];
}

static inline const struct run *pairing_run(const struct pairing *pairing)
{
    return pairing->after ? pairing->after : pairing->before;
}

static inline bool runs_agree(const struct run *a, const struct run *b, const char *key)
{
    return text_equal(run_setting(a, key), run_setting(b, key));
}

/* Of one model and driver. */
static inline bool runs_are_alike(const struct run *a, const struct run *b)
{
    return runs_agree(a, b, "gpu") && runs_agree(a, b, "driver_version");
}
