/* A comparison, for programs. docs/verdicts.md lists the fields. */
#pragma once

#include "harness/analysis/comparison.h"

/* Every case of every GPU. */
void comparison_write_csv(const struct comparison *comparison, FILE *out);

/* Of several GPUs, these two leave out the cases that are the same, or skipped on both sides. */
void comparison_write_json(const struct comparison *comparison, FILE *out);
void comparison_write_junit(const struct comparison *comparison, FILE *out);
