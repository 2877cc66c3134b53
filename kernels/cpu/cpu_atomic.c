/* All threads add atomically to one array. Bound by cache lines moving between cores. What the add
 * returns is a rank, in the order in which the threads happen to come. */
#include "team.h"

static void count(struct cpu_share share)
{
    const struct cpu_events events = cpu_events_of(share.job);
    for (uint64_t i = share.first; i < share.end; i++) {
        uint32_t key = cpu_key(&events, i);
        uint64_t rank = key != KEY_MISS ? cpu_count_atomic(&events, events.job.totals, key, i) : CPU_NO_RANK;
        if (events.job.rank_order)
            cpu_set_rank(&events.job, i, rank);
    }
}

static const char *plan_team(const struct count_job *job, struct count_plan *plan)
{
    return job->rank_order == RANKS_STABLE ? "atomics give ranks in any order" : cpu_plan_team(job, plan);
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
    .plan = plan_team,
    .launch = launch,
    .takes = CPU_TAKES | TAKES_RANKS,
};
