/* A history, as tables and as charts. */
#pragma once

#include "harness/analysis/timeline.h"
#include "sheet.h"

/* For people: a row for each era, the cases that stepped or could not be followed, and the verdict. */
void history_print(const struct history *history, FILE *out, enum format format);

/* Writes `folder`/index.html, with a chart for each model. */
enum status history_write_page(const struct history *history, const char *folder);
