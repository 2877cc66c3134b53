/* A history, in any format. */
#pragma once

#include "harness/analysis/history.h"
#include "harness/report/formats/sheet.h"

/* For people: the verdict, a row for each era, and the cases that stepped or could not be followed. */
void history_print(const struct history *history, bool checks, FILE *out, enum format format);

/* One model's eras and steps, for people. */
void timeline_print(const struct timeline *timeline, FILE *out, enum format format);
