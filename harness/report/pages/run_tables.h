/* A run's winners and troubles, in tables. */
#pragma once

#include "harness/report/formats/sheet.h"
#include "harness/results/run.h"

/* A row for each workload: the fastest exact strategy, and those tied with it. */
void winners_sheet(const struct run *run, struct sheet *sheet);

/* A row for each sweep: where along it the lead changes hands. */
void crossovers_sheet(const struct run *run, struct sheet *sheet);

size_t count_cases(const struct run *run, enum case_status status);

/* A row for each case whose status is in this range, the worst first, with the reason. */
void trouble_sheet(const struct run *run, enum case_status mildest, enum case_status worst, size_t rows_max,
                   struct sheet *sheet);
