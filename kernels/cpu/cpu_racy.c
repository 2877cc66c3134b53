/* WRONG ON PURPOSE: all threads use a plain ++ on one array, and overwrite each other. */
#include "team.h"

static void count(struct cpu_share share)
{
    const struct cpu_events events = cpu_events_of(share.job);
    for (uint64_t i = share.first; i < share.end; i++) {
        uint32_t key = cpu_key(&events, i);
        if (key != KEY_MISS)
            cpu_count_plain(&events, events.job.totals, key, i);
    }
}

static int launch(const struct count_job *job, const struct count_plan *plan)
{
    cpu_start_totals(job);
    return cpu_run_team(job, plan, count);
}

const struct strategy strategy_cpu_racy = {
    .name = "cpu_racy",
    .family = "racy",
    .summary = "CPU: plain ++ on one shared array; loses events",
    .exactness = RACY,
    .in_kernel = true,
    .plan = cpu_plan_team,
    .launch = launch,
    .takes = CPU_TAKES,
};
