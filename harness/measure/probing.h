/* One primitive or hazard, in a worker process. */
#pragma once

#include "counting.h"

/* Returns a failure only if the device did. */
enum status probing_measure(struct workspace *space, const struct probe *probe, const struct measure_settings *settings,
                            struct outcome *outcome);
