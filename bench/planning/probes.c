/* The primitives and hazards that a run asks for. */
#include "cases.h"

#include "harness/base/memory.h"
#include "kernels/registry.h"

static void add_case(struct case_list *list, const struct probe_set *set, const struct probe *probe)
{
    *APPEND(list->cases, list->count) = (struct bench_case){
        .strategy = &probe->about,
        .probe = probe,
        .suite = set->suite,
        .sweep = text_f("%s", probe->about.family),
        .workload = {.stream.events = probe->operations,
                     .source = SOURCE_GENERATED,
                     .code = text_equal(probe->about.family, "jit") ? CODE_JIT : CODE_DEFAULT},
    };
}

static bool allows(const char *list, const char *item)
{
    return !list || text_listed(list, item);
}

void probes_choose(const char *suites, const char *groups, const char *names, struct case_list *list)
{
    for (const struct probe_set *const *set = registry_probes; *set; set++)
        for (const struct probe *probe = (*set)->probes; probe < (*set)->probes + (*set)->count; probe++)
            if (allows(suites, (*set)->suite) && allows(groups, probe->about.family) &&
                allows(names, probe->about.name))
                add_case(list, *set, probe);
}
