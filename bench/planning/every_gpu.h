/* `run --device all`. */
#pragma once

#include "bench/options.h"

/* Calls `run` for each of the GPUs in turn, whatever became of the others, and returns the worst status. A baseline is
 * a folder that has a run of each GPU. */
enum status every_gpu_run(const struct options *options, int count, enum status (*run)(const struct options *options));
