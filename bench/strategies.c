#include "strategies.h"

#include "harness/base/memory.h"
#include "kernels/registry.h"
#include "plugins.h"

const struct strategy *const *strategies_for(const struct target *target, const struct workload *workload)
{
    if (!target_is_gpu(target))
        return plugins_joined_to(registry_cpu);
    const struct strategy *const *registry = workload_registry(workload);
    return registry == registry_gpu && workload->code == CODE_JIT ? registry_jit : plugins_joined_to(registry);
}

enum status strategies_check_names(const struct options *options, const struct target *target,
                                   const struct case_list *probes)
{
    const char *names[256] = {0};
    size_t count = 0;
    const struct workload kinds[] = {{.rows = 1}, {.weight_type = WEIGHTS_U32}, {.rows = 2}, {.rank_order = RANKS_ANY}};
    for (const struct workload *kind = kinds; kind < kinds + LENGTH(kinds); kind++)
        for (const struct strategy *const *strategy = strategies_for(target, kind);
             *strategy && count + 1 < LENGTH(names); strategy++)
            if (text_index(names, (*strategy)->name) < 0)
                names[count++] = (*strategy)->name;
    for (size_t i = 0; i < probes->count && count + 1 < LENGTH(names); i++)
        names[count++] = probes->cases[i].strategy->name;
    return options_check_list("strategy", options->strategies, names);
}
