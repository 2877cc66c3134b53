/* How many samples a case gets in one process, and how they become its one time. */
#pragma once

#include "harness/base/statistics.h"
#include "harness/results/outcome.h"

enum { SAMPLES_MAX = 2048 };

struct sampling {
    const struct sampling_rule *rule;
    double started_ns;
    struct moments moments;
    double times_ns[SAMPLES_MAX];
};

/* `by_mean`: each placement of the counters has its own time, and the mean over them is what is wanted. */
void sampling_start(struct sampling *sampling, bool by_mean);

/* For a time that decides no verdict. */
void sampling_start_brief(struct sampling *sampling);

/* By the mean too, but in a third of the time, unless the samples are few and disagree. */
void sampling_start_baseline(struct sampling *sampling);

bool sampling_wants_more(const struct sampling *sampling);
void sampling_add(struct sampling *sampling, double time_ns);
void sampling_finish(struct sampling *sampling, struct outcome *outcome);
