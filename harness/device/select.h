/* Which device to measure. A GPU that should be there and is not is an error, never a reason to measure the CPU. */
#pragma once

#include "device.h"
#include "harness/base/text.h"

enum { DEVICE_AUTOMATIC = -2, DEVICE_CPU = -1 }; /* otherwise a GPU's index */

struct target {
    const struct device *device;
    int index;
    struct device_facts facts;
};

enum status target_select(int wanted, struct target *target);

static inline bool target_is_gpu(const struct target *target)
{
    return target->device != &device_cpu;
}

/* Why this machine ought to have a working GPU, or "" if nothing suggests it. `root` is "" outside tests. */
struct label target_sign_of_gpu(const char *root);

/* The name under which a host's runs are filed. */
struct label target_host(void);
