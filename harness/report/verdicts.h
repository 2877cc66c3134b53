/* A comparison, for people and for programs. */
#pragma once

#include "harness/analysis/comparison.h"
#include "sheet.h"

/* CSV has every case; the other formats are short, the worst first. */
void verdicts_print(const struct comparison *comparison, FILE *out, enum format format);

/* The same for a fleet: a row for each GPU, then the details of those that did not pass. */
void verdicts_print_fleet(const struct comparison *comparison, FILE *out, enum format format);

/* Writes `folder`/index.html, with a plot of the changes. */
enum status verdicts_draw(const struct comparison *comparison, const char *folder);

/* The comparison's status, with a failure text. */
enum status verdicts_status(const struct comparison *comparison);

/* "+5.2%" and "+4.9 to +5.5%"; empty where there is none. */
struct label verdicts_change(const struct change *change);
struct label verdicts_interval(const struct change *change);
