/* What `advise` prints. */
#pragma once

#include "harness/results/run.h"
#include "harness/workload/case.h"

struct question {
    const struct run *run;         /* of one workload: as it is ranked, and by wall time */
    const struct case_list *cases; /* that the run measured */
    const char *yardsticks[2];     /* the strategies that gains are over; the second may be NULL */
    bool in_kernel;
};

/* Fails if no strategy qualifies. */
enum status recommendation_print(const struct question *question);
