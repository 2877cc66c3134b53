/* The strategies in this build. Each list ends with NULL. */
#pragma once

#include "probe.h"

extern const struct strategy *const registry_gpu[];      /* empty when built without CUDA */
extern const struct strategy *const registry_jit[];      /* likewise; see jit.cu */
extern const struct strategy *const registry_weighted[]; /* likewise; for jobs with weights */
extern const struct strategy *const registry_rows[];     /* likewise; for jobs with rows, weighted or not */
extern const struct strategy *const registry_ranks[];    /* likewise; for jobs with ranks */
extern const struct strategy *const registry_cpu[];
extern const struct probe_set *const registry_probes[]; /* all for the GPU */
