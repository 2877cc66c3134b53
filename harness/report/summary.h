/* A finished run, on one screen of a terminal. */
#pragma once

#include "harness/results/run.h"

void summary_print(const struct run *run, FILE *out);
