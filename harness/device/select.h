/* Which device to measure. A GPU that should be there and is not is an error, never a reason to measure the CPU. */
#pragma once

#include "cards.h"
#include "device.h"
#include "harness/base/text.h"

enum { DEVICE_ALL = -3, DEVICE_AUTOMATIC = -2, DEVICE_CPU = -1 }; /* otherwise a GPU's index */

struct target {
    const struct device *device;
    int index;
    struct device_facts facts;
    const struct card *like; /* the card whose limits it is held to, or NULL */
};

enum status target_select(int wanted, struct target *target);

/* How many GPUs the driver sees, whether or not this build can use each. None is a failure. */
enum status target_count_gpus(int *count);

static inline bool target_is_gpu(const struct target *target)
{
    return target->device != &device_cpu;
}

/* Holds a GPU to another card's limits and memory, where those are lower. */
void target_imitate(struct target *target, const struct card *card);

/* The limits that strategies will plan by. It takes a process of its own to ask. */
enum status target_limits(const struct target *target, struct device_limits *limits);

/* Who else computes or draws on the device, under the keys for the end of a run. Ask while no worker runs. */
struct device_facts target_closing_facts(const struct target *target);

/* Why the driver cannot compile this build's PTX, or "". */
struct label target_jit_obstacle(const struct target *target);

/* Fails if no kernel at all can run, because each would have to be compiled so. */
enum status target_check_code(const struct target *target, bool jit);

/* Why this machine ought to have a working GPU, or "" if nothing suggests it. `root` is "" outside tests. */
struct label target_sign_of_gpu(const char *root);

/* The name under which a host's runs are filed. */
struct label target_host(void);
