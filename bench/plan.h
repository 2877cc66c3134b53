/* Turns the sweeps and the command line into cases. */
#pragma once

#include "harness/device/select.h"
#include "harness/measure/case.h"
#include "options.h"

/* Ends with NULL. */
const struct strategy *const *plan_strategies(const struct target *target);

/* Checks --strategy against this device's strategies. */
enum status plan_check_strategies(const struct options *options, const struct target *target);

/* `file` holds the keys of --keys, or is NULL. The caller frees list->cases. */
enum status plan_cases(const struct options *options, const struct target *target, const struct key_array *file,
                       struct case_list *list);
