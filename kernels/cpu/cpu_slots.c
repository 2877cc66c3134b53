/* A copy for each CPU, so the machine bounds the memory however many threads run. A thread may move between asking
 * where it is and adding, so the add is atomic; it is cheap because the line is almost never shared. */
#include "team.h"

#include <sched.h>

static void count(struct cpu_share share)
{
    const struct cpu_events events = cpu_events_of(share.job);
    for (uint64_t i = share.first; i < share.end; i++) {
        uint32_t key = cpu_key(&events, i);
        if (key != KEY_MISS)
            cpu_count_atomic(&events, cpu_copy(&events.job, (uint32_t)sched_getcpu() % events.job.device.sm_ids), key,
                             i);
    }
}

static const char *plan_copies(const struct count_job *job, struct count_plan *plan)
{
    const char *unfit = cpu_plan_team(job, plan);
    plan->scratch_bytes = job->device.sm_ids * cpu_copy_bytes(job);
    return unfit;
}

static int launch(const struct count_job *job, const struct count_plan *plan)
{
    return cpu_run_on_copies(job, plan, count);
}

const struct strategy strategy_cpu_slots = {
    .name = "cpu_slots",
    .family = "slots",
    .summary = "CPU: a copy for each CPU, updated with atomics",
    .exactness = EXACT,
    .in_kernel = true,
    .plan = plan_copies,
    .launch = launch,
    .takes = CPU_TAKES,
};
