/* Each thread counts in a copy of its own, and the copies are summed. Exact because no word has two writers. */
#include "team.h"

static void count(struct cpu_share share)
{
    const struct count_job job = *share.job;
    for (uint64_t i = share.first; i < share.end; i++) {
        uint32_t key = cpu_key(&job, i);
        if (key < job.counters)
            cpu_count_plain(&job, cpu_copy(&job, share.thread), key, i);
    }
}

static const char *plan_copies(const struct count_job *job, struct count_plan *plan)
{
    const char *unfit = cpu_plan_team(job, plan);
    plan->scratch_bytes = plan->block * cpu_copy_bytes(job);
    return unfit;
}

static int launch(const struct count_job *job, const struct count_plan *plan)
{
    return cpu_run_on_copies(job, plan, count);
}

const struct strategy strategy_cpu_private = {
    .name = "cpu_private",
    .family = "private",
    .summary = "CPU: a copy for each thread, then a reduction",
    .exactness = EXACT,
    .in_kernel = true,
    .plan = plan_copies,
    .launch = launch,
    .takes = CPU_TAKES,
};
