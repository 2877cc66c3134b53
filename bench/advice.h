/* What `advise` prints. */
#pragma once

#include "harness/results/run.h"
#include "recording.h"

/* Fails if no strategy qualifies. */
enum status advice_print(const struct recording *recording, const struct run *run, bool in_kernel);
