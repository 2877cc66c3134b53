/* A plug-in for the CPU. The tests spoil it through these macros. */
#include "plugin.h"

#include <string.h>

#ifndef NAME
#define NAME "serial"
#endif
#ifndef STEP
#define STEP 1
#endif
#ifdef OTHER_VERSION
#undef PLUGIN_VERSION
#define PLUGIN_VERSION OTHER_VERSION
#endif

static const char *plan_serial(const struct count_job *job, struct count_plan *plan)
{
    plan->blocks = plan->block = 1;
    return job->generator || job->counter_type != COUNTER_U32 ? "takes only stored keys and u32 totals" : NULL;
}

static int launch(const struct count_job *job, __attribute__((unused)) const struct count_plan *plan)
{
    uint32_t *totals = memset(job->totals, 0, totals_bytes(job));
    for (uint64_t i = 0; i < job->events; i += STEP)
        if (job->keys[i] < job->counters)
            totals[job->keys[i]]++;
    return 0;
}

static const struct strategy serial = {
    .name = NAME, .family = "mine", .summary = "one thread", .exactness = EXACT, .plan = plan_serial, .launch = launch};

COUNTBENCH_PLUGIN(PLUGIN_CPU, &serial);
