/* The tables that explain the counting figures: primitives, hazards, passes and hardware counters. */
#pragma once

#include "harness/results/run.h"
#include "page.h"

void primitives_sheet(const struct run *run, struct sheet *sheet);
void hazards_sheet(const struct run *run, struct sheet *sheet);
void counters_sheet(const struct run *run, struct sheet *sheet);

/* Adds a section for each of these that the run has. */
enum status probe_tables_write(struct page *page, const struct run *run, bool folded);

/* The hazards and the primitives, as sections in Markdown. */
void probe_tables_print(const struct run *run, FILE *out);
