/* A comparison, for people and for programs. */
#pragma once

#include "harness/analysis/comparison.h"
#include "sheet.h"

/* Prints a judged comparison, draws it in `folder` unless that is NULL, and returns its exit status. CSV has every
 * case; the other formats are short, the worst first. */
enum status comparison_report(const struct comparison *comparison, enum format format, const char *folder);

/* For a fleet: a row for each GPU, then the details of those that did not pass. */
void comparison_print_fleet(const struct comparison *comparison, FILE *out, enum format format);

/* The comparison's status, with a failure text. */
enum status comparison_exit_status(const struct comparison *comparison);

/* "+5.2%" and "+4.9 to +5.5%"; empty where there is none. */
struct label change_text(const struct change *change);
struct label change_interval_text(const struct change *change);
