/* What fails a GPU, and what keeps it from passing. */
#pragma once

#include "comparison.h"

#define OPEN_SHARE_MAX 0.05

/* Sets the status and the reason of a pairing whose changes are tallied. */
void conclusion_draw(const struct comparison *comparison, struct pairing *pairing);
