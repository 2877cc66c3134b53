#include "strategies.h"

#include "harness/base/memory.h"
#include "kernels/registry.h"

const struct strategy *const *strategies_for(const struct target *target, enum code code)
{
    return !target_is_gpu(target) ? registry_cpu : code == CODE_JIT ? registry_jit : registry_gpu;
}

enum status strategies_check_names(const struct options *options, const struct target *target,
                                   const struct case_list *probes)
{
    const char *names[256] = {0};
    size_t count = 0;
    for (; strategies_for(target, CODE_DEFAULT)[count] && count + 1 < LENGTH(names); count++)
        names[count] = strategies_for(target, CODE_DEFAULT)[count]->name;
    for (size_t i = 0; i < probes->count && count + 1 < LENGTH(names); i++)
        names[count++] = probes->cases[i].strategy->name;
    return options_check_list("strategy", options->strategies, names);
}
