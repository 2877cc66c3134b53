/* What a shared object defines to add strategies with --plugin. Valid C11 and C++. */
#pragma once

#include "strategy.h"

/* Rises whenever a struct or an enum of strategy.h changes its layout or its meaning. */
#define PLUGIN_VERSION 2

enum plugin_device { PLUGIN_GPU, PLUGIN_CPU };

struct plugin {
    uint32_t version; /* stays first */
    uint32_t job_bytes, plan_bytes, strategy_bytes;
    enum plugin_device device;
    const struct strategy *const *strategies; /* ends with NULL */
};

#ifdef __cplusplus
#define PLUGIN_LINKAGE extern "C"
#else
#define PLUGIN_LINKAGE
#endif

/* Once in a plug-in, at file scope: COUNTBENCH_PLUGIN(PLUGIN_GPU, &strategy_mine, &strategy_other); */
#define COUNTBENCH_PLUGIN(device, ...)                                                                                 \
    static const struct strategy *const plugin_strategies[] = {__VA_ARGS__, NULL};                                     \
    PLUGIN_LINKAGE __attribute__((visibility("default"))) const struct plugin countbench_plugin = {                    \
        PLUGIN_VERSION, sizeof(struct count_job), sizeof(struct count_plan), sizeof(struct strategy),                  \
        device,         plugin_strategies}
