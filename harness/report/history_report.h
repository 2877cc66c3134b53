/* A timeline, as tables and as a chart. */
#pragma once

#include "harness/analysis/timeline.h"
#include "page.h"

/* A row for each driver, then the cases that stepped. */
void history_print(const struct timeline *timeline, FILE *out, enum format format);

/* Adds a row for each step; `history_start_csv` makes the sheet. */
void history_start_csv(struct sheet *sheet);
void history_add_csv(const struct timeline *timeline, struct sheet *sheet);

enum status history_draw(const struct timeline *timeline, struct page *page);
