/* One strategy's rate over another's, or over the ceiling's, over several workloads. */
#pragma once

#include "harness/analysis/ranking.h"
#include "harness/report/formats/palette.h"

/* Closer than this, nobody would change their code, whatever the statistics can tell apart. */
enum { LEVEL_PERCENT = 5 };

/* Starts zeroed. A ratio is the strategy's rate over the other's. */
struct speedup {
    struct moments log_ratios;
    double least, most;
    const struct record *worst; /* the strategy's case with the least ratio; NULL if there is no workload */
    size_t level, behind;       /* workloads within LEVEL_PERCENT, and those where the other leads by more */
};

/* Does nothing if either is NULL. */
void speedup_add(struct speedup *speedup, const struct record *own, const struct record *other);

/* The geometric mean of the ratios. */
double speedup_mean(const struct speedup *speedup);

/* "37 to 98", or one figure if both ends read the same. The ratios are multiplied by `scale`. */
struct label speedup_range(const struct speedup *speedup, double scale);

/* Two significant digits, or all those before the point. */
struct label speedup_figure(double value);

/* A case's rate as a percentage of the ceiling's, such as "97%"; empty without a ceiling. */
struct label speedup_share(const struct record *record, const struct record *ceiling);

/* What the ceiling does, such as "reading the keys". */
const char *ceiling_work(const struct workload *workload);

/* NULL if the workload has none. */
const struct record *fastest_in_role(const struct ranking *ranking, enum role role);

/* The workload's case that makes one atomic add an event, which gains are told against; or NULL. */
static inline const struct record *plain_atomic(const struct ranking *ranking)
{
    return fastest_in_role(ranking, ROLE_PLAIN);
}
