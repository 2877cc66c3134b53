/* The strategies in this build. Each list ends with NULL. */
#pragma once

#include "strategy.h"

extern const struct strategy *const registry_gpu[]; /* empty when built without CUDA */
extern const struct strategy *const registry_cpu[];
