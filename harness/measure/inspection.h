/* The passes of a run that use CUPTI. Each is one more process, and adds only metrics. If CUPTI refuses, it says why,
 * notes that in the environment, and succeeds. */
#pragma once

#include "recording.h"

enum status inspection_trace(struct recording *recording);

/* A run of too many cases has only its main ones profiled. */
enum status inspection_profile(struct recording *recording, bool (*is_main)(const struct bench_case *c));
