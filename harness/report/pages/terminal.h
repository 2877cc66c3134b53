/* A finished run, on one screen of a terminal. */
#pragma once

#include "harness/results/run.h"

void terminal_print_run(const struct run *run, FILE *out);
