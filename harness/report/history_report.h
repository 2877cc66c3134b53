/* A history, as tables and as charts. */
#pragma once

#include "harness/analysis/history.h"
#include "sheet.h"

/* For people: the verdict, a row for each era, and the cases that stepped or could not be followed. */
void history_print(const struct history *history, bool checks, FILE *out, enum format format);

/* Writes `folder`/index.html, with a chart for each model. */
enum status history_write_page(const struct history *history, const char *folder);
