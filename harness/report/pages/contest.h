/* One strategy against its rivals over some workloads, in a table with a column for each. */
#pragma once

#include "harness/analysis/ranking.h"
#include "harness/report/formats/sheet.h"

enum { RIVALS_MAX = 8 };

struct contest {
    const struct ranking *workloads; /* they differ in counters and distribution, and `own` has a time in each */
    size_t count;
    const char *own, *rivals[RIVALS_MAX];
    size_t rival_count;
};

/* The rivals are the other strategies of these families, or for NULL all. */
struct contest contest_make(const struct ranking *workloads, size_t count, const char *own, const char *families);

/* In G events/s. Unless it is `whole`, it has only the rows of two distributions and a few sizes. */
void contest_print_table(const struct contest *contest, bool whole, FILE *out, enum format format);

/* The lead over each rival on all the workloads, and where the rival ties or wins. */
void contest_print_leads(const struct contest *contest, FILE *out, enum format format);
