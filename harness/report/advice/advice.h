/* What `advise` prints. */
#pragma once

#include "harness/report/formats/sheet.h"
#include "harness/results/run.h"
#include "harness/workload/case.h"

struct question {
    const struct run *run;         /* of one workload: as it is ranked, and by wall time */
    const struct case_list *cases; /* that the run measured */
    const struct workload *workload;
    const char *yardsticks[2]; /* the strategies that gains are over; the second may be NULL */
    struct label (*source_of)(const struct bench_case *c);
    const char *stored; /* inside a kernel: the strategy that stands for storing the keys and calling the library */
    bool in_kernel, nonzero;
    enum format format; /* text, Markdown, or CSV, which is the table alone */
};

/* Fails if no strategy qualifies. */
enum status advice_print(const struct question *question);
