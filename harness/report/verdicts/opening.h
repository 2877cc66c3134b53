/* The lines that a verdict starts with. */
#pragma once

#include "harness/report/formats/sheet.h"
#include "words.h"

/* For a GPU that does not pass, what to do about it: "To measure it again: COMMAND". */
struct sentence pairing_next_step(const struct comparison *comparison, const struct pairing *pairing);

/* The verdict on one GPU, what to do next, and what it could have seen. */
void print_verdict(FILE *out, enum format format, const struct comparison *comparison, const struct pairing *pairing);

/* The same for all the GPUs, of which the worst speaks. */
void print_overall_verdict(FILE *out, enum format format, const struct comparison *comparison);
