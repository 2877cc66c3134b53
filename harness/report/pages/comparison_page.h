/* A comparison, with a picture of its changes. */
#pragma once

#include "harness/analysis/comparison.h"
#include "harness/report/formats/sheet.h"

/* Prints a judged comparison, draws it in `folder` unless that is NULL, and returns its exit status. */
enum status comparison_report(const struct comparison *comparison, enum format format, const char *folder);
