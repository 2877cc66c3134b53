/* Which code a case runs, so that a verdict can tell an edited kernel from a new driver. */
#pragma once

#include "harness/workload/case.h"

/* Of the compiled code of its strategy or set of probes; for a plug-in, of its whole file. "" if that cannot be read.
 * The caller frees it. */
char *code_hash_of(const struct bench_case *c);
