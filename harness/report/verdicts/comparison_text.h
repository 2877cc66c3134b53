/* A comparison or a fleet, in any format. */
#pragma once

#include "harness/report/formats/sheet.h"
#include "opening.h"

/* For people it is short: the verdict first, and details only of the GPUs that did not pass. */
void comparison_print(const struct comparison *comparison, FILE *out, enum format format);

/* The comparison's status, with a failure text. */
enum status comparison_exit_status(const struct comparison *comparison);
