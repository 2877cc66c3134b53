/* Which strategy wins a workload. */
#pragma once

#include "harness/results/run.h"

enum { RANKED_MAX = 64 };

/* A rate that is this share of another, or more, ties with it. */
#define RANKING_TIE 0.99

struct ranking {
    const struct record *first, *end;         /* all the workload's cases */
    const struct record *ceiling, *automatic; /* those of the families "ceiling" and "auto", or NULL */
    /* The exact strategies that counted right, fastest first. The first `tied` cannot be told from the winner. */
    const struct record *ranked[RANKED_MAX];
    size_t count, tied;
};

/* Steps through the counting workloads of a run, starting from a zeroed ranking. */
bool ranking_next(const struct run *run, struct ranking *ranking);

/* By rate, the fastest first. */
void ranking_sort(const struct record **records, size_t count);

/* Within 1%, or with overlapping ranges over the processes. */
bool ranking_tie(const struct record *faster, const struct record *slower);

/* The position after the last ranked strategy that ties with the one at `first`. */
static inline size_t ranking_tie_end(const struct ranking *ranking, size_t first)
{
    size_t end = first;
    while (end < ranking->count && ranking_tie(ranking->ranked[first], ranking->ranked[end]))
        end++;
    return end;
}

/* Whether it comes earlier in the registry, where the simplest stand first. */
bool ranking_is_simpler(const char *strategy, const char *other);

/* Of the strategies tied for first place. */
const struct record *ranking_simplest(const struct ranking *ranking);

/* The workload's timed case of this strategy, or NULL. */
const struct record *ranking_find(const struct ranking *ranking, const char *strategy);
