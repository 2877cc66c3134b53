/* All threads add atomically to one array. Bound by cache lines moving between cores. */
#include "team.h"

static void count(struct cpu_share share)
{
    const struct count_job job = *share.job;
    for (uint64_t i = share.first; i < share.end; i++) {
        uint32_t key = cpu_key(&job, i);
        if (key < job.counters)
            cpu_count_atomic(&job, job.totals, key, i);
    }
}

static int launch(const struct count_job *job, const struct count_plan *plan)
{
    cpu_start_totals(job);
    return cpu_run_team(job, plan, count);
}

const struct strategy strategy_cpu_atomic = {
    .name = "cpu_atomic",
    .family = "global",
    .summary = "CPU: atomics on one shared array",
    .exactness = EXACT,
    .in_kernel = true,
    .plan = cpu_plan_team,
    .launch = launch,
    .takes = CPU_TAKES,
};
