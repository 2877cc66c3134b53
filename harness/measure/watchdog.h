/* Keeps counting clear of the watchdog of a card that drives a display. */
#pragma once

#include "harness/results/outcome.h"
#include "workspace.h"

/* Where there is one, rehearses a planned and loaded job on ever longer beginnings of its stream, and marks the outcome
 * as skipped as soon as the next would come near the watchdog. Elsewhere it does nothing. */
enum status watchdog_rehearse(struct workspace *space, const struct strategy *strategy, const struct count_job *job,
                              struct outcome *outcome);
