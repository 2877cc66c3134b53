/* The strategies that a device can run. */
#pragma once

#include "harness/device/select.h"
#include "harness/workload/case.h"
#include "options.h"

/* Those for this kind of workload, ending with NULL. */
const struct strategy *const *strategies_for(const struct target *target, const struct workload *workload);

/* Checks --strategy against this device's strategies and these probes. */
enum status strategies_check_names(const struct options *options, const struct target *target,
                                   const struct case_list *probes);
