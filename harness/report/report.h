/* The HTML report. */
#pragma once

#include "harness/results/collection.h"

/* Writes `folder`/<gpu>/<run>/index.html for each run, and `folder`/index.html, which sets them side by side. */
enum status report_write(const struct collection *runs, const char *folder);
