/* How one strategy stands against another, or against the ceiling, over several workloads. */
#pragma once

#include "harness/analysis/ranking.h"

/* Closer than this, nobody would change their code, whatever the statistics can tell apart. */
enum { LEVEL_PERCENT = 5 };

/* Starts zeroed. A ratio is the strategy's rate over the other's. */
struct standing {
    struct moments log_ratios;
    double least, most;
    const struct record *worst; /* the strategy's case with the least ratio; NULL if there is no workload */
    size_t level, behind;       /* workloads within LEVEL_PERCENT, and those where the other leads by more */
};

/* Does nothing if either is NULL. */
void standing_add(struct standing *standing, const struct record *own, const struct record *other);

/* The geometric mean of the ratios. */
double standing_mean(const struct standing *standing);

/* "37 to 98", or one figure if both ends read the same. The ratios are multiplied by `scale`. */
struct label standing_range(const struct standing *standing, double scale);

/* Two significant digits, or all those before the point. */
struct label standing_figure(double value);

/* A case's rate as a percentage of the ceiling's, such as "97%"; empty without a ceiling. */
struct label standing_share(const struct record *record, const struct record *ceiling);
