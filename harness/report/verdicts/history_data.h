/* A history, for programs. docs/verdicts.md lists the fields. */
#pragma once

#include "harness/analysis/history.h"

void history_write_csv(const struct history *history, FILE *out);
void history_write_json(const struct history *history, FILE *out);
void history_write_junit(const struct history *history, FILE *out);
