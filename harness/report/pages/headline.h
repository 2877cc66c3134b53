/* The automatic strategy on the headline grid, against the ceiling and the peers. */
#pragma once

#include "harness/report/formats/sheet.h"
#include "harness/results/run.h"

/* Whether the run has any of it. */
bool headline_exists(const struct run *run);

void headline_print(const struct run *run, FILE *out, enum format format);
