#include "strategies.h"

#include "harness/base/memory.h"
#include "kernels/registry.h"
#include "plugins.h"

const struct strategy *const *strategies_for(const struct target *target, const struct workload *workload)
{
    if (!target_is_gpu(target))
        return plugins_joined_to(registry_cpu);
    if (workload->weight_type)
        return plugins_joined_to(registry_weighted);
    return workload->code == CODE_JIT ? registry_jit : plugins_joined_to(registry_gpu);
}

enum status strategies_check_names(const struct options *options, const struct target *target,
                                   const struct case_list *probes)
{
    const char *names[256] = {0};
    size_t count = 0;
    for (enum weight_type weights = WEIGHTS_NONE; weights <= WEIGHTS_U32; weights++)
        for (const struct strategy *const *strategy =
                 strategies_for(target, &(struct workload){.weight_type = weights});
             *strategy && count + 1 < LENGTH(names); strategy++)
            if (text_index(names, (*strategy)->name) < 0)
                names[count++] = (*strategy)->name;
    for (size_t i = 0; i < probes->count && count + 1 < LENGTH(names); i++)
        names[count++] = probes->cases[i].strategy->name;
    return options_check_list("strategy", options->strategies, names);
}
