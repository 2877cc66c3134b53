/* A comparison or a fleet, in any format. */
#pragma once

#include "sheet.h"
#include "verdict_words.h"

/* For people it is short: the verdict first, and details only of the GPUs that did not pass. */
void comparison_print(const struct comparison *comparison, FILE *out, enum format format);

/* Prints a judged comparison, draws it in `folder` unless that is NULL, and returns its exit status. */
enum status comparison_report(const struct comparison *comparison, enum format format, const char *folder);

/* The comparison's status, with a failure text. */
enum status comparison_exit_status(const struct comparison *comparison);
