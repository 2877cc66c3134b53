/* The axis that a sweep's plots and crossovers run along. */
#pragma once

#include "harness/results/run.h"

/* The one that the record's sweep is named after, or else the first on which its cases differ, or AXIS_NONE. */
enum axis along_sweep(const struct run *run, const struct record *record);

/* Whether the records are of one sweep, and their workloads differ in nothing but these axes. */
bool along_same_line(const struct record *a, const struct record *b, unsigned axes);
