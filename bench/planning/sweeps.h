/* What a run measures, as data. */
#pragma once

#include "harness/workload/case.h"

enum effort { QUICK = 1, DEFAULT = 2, FULL = 4 };

/* A sweep leaves out its own sizes where, with the rows that are asked for, they would make more totals. */
enum { SWEEP_TOTALS_MAX = 1 << 26 };

/* Every combination of the axes' values, for each of the strategies. */
struct sweep {
    const char *name;
    unsigned efforts;
    /* An axis that is left out has its default; the counters are then 1, and the events sweep_default_events. */
    const char *axes[AXES];
    const char *strategies; /* NULL: all */
    bool shortened;         /* slow baselines take sweep_shortened_events */
};

/* Each ends with a sweep that has no name. */
extern const struct sweep gpu_sweeps[], cpu_sweeps[];

uint64_t sweep_default_events(bool on_gpu, enum effort effort, const struct workload *workload);

/* 0 if the strategy is not worth measuring there unless it is named. */
uint64_t sweep_shortened_events(const struct strategy *strategy, const struct workload *workload);

/* The cases that --profile reads in a run that has too many for it. */
bool sweep_is_main_case(const struct bench_case *c);
