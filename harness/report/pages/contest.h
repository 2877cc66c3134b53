/* One strategy against its rivals over some workloads, in a table with a column for each. */
#pragma once

#include "harness/analysis/ranking.h"
#include "harness/report/formats/sheet.h"

enum { RIVALS_MAX = 12 };

struct contest {
    const struct ranking *workloads; /* `own` has a time in each */
    size_t count;
    const char *own, *rivals[RIVALS_MAX];
    size_t rival_count;
};

/* The rivals are the other strategies of these families, or for NULL all. */
struct contest contest_make(const struct ranking *workloads, size_t count, const char *own, const char *families);

/* Adds a heading for the ceiling, for `own` and for each rival. */
void contest_add_headings(const struct contest *contest, struct sheet *sheet);

/* In G events/s. The workloads differ in counters and distribution. Unless it is `whole`, it has only a few of them. */
void contest_print_table(const struct contest *contest, bool whole, FILE *out, enum format format);

/* A row for each rival: the lead over it on all the workloads, and how often it ties or wins. */
void contest_print_leads(const struct contest *contest, FILE *out, enum format format);
