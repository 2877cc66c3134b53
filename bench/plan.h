/* Turns the sweeps and the command line into cases. */
#pragma once

#include "harness/device/select.h"
#include "harness/measure/case.h"
#include "options.h"

/* Ends with NULL. With `jit`, a GPU gets the copies that the driver compiles. */
const struct strategy *const *plan_strategies(const struct target *target, bool jit);

/* Checks --strategy against this device's strategies and these probes. */
enum status plan_check_strategies(const struct options *options, const struct target *target,
                                  const struct case_list *probes);

/* Appends the probes that are in all three lists. NULL allows any. */
void plan_probes(const char *suites, const char *groups, const char *names, struct case_list *list);

/* `file` holds the keys of --keys, or is NULL. The caller frees list->cases. */
enum status plan_cases(const struct options *options, const struct target *target, const struct key_array *file,
                       struct case_list *list);
