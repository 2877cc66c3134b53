/* A card that throttles times each case at another speed, and any of them can then seem to win. */
#pragma once

#include "harness/results/run.h"

/* A sentence, or nothing if the run's SM clock held or was not observed. */
struct label clock_warning(const struct run *run);
