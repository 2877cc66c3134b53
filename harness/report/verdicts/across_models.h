/* Two runs side by side, whatever their models: ratios of times, and no verdict. */
#pragma once

#include "harness/report/formats/sheet.h"
#include "harness/results/run.h"

/* Fails if the runs have no timed case in common. There is no JUnit form. */
enum status across_models_print(const struct run *before, const struct run *after, FILE *out, enum format format);
