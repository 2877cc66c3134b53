/* Reads or generates every key and counts nothing. The checksums follow the contract in ../ceiling.cu. */
#include "team.h"

static void read_keys(struct cpu_share share)
{
    const struct count_job job = *share.job;
    uint32_t sum = 0;
    if (job.generator) /* two loops, so that the compiler vectorises them */
        for (uint64_t i = share.first; i < share.end; i++)
            sum += generator_key(job.generator, i) + 1;
    else
        for (uint64_t i = share.first; i < share.end; i++)
            sum += job.keys[i] + 1;
    ((uint32_t *)job.scratch)[share.thread] = sum;
}

static const char *plan_read(const struct count_job *job, struct count_plan *plan)
{
    const char *unfit = cpu_plan_team(job, plan);
    plan->scratch_bytes = plan->block * sizeof(uint32_t);
    return unfit;
}

static int launch(const struct count_job *job, const struct count_plan *plan)
{
    return cpu_run_team(job, plan, read_keys);
}

const struct strategy strategy_cpu_ceiling = {
    .name = "ceiling",
    .family = "ceiling",
    .summary = "CPU: reads or generates the keys and counts nothing",
    .exactness = EXACT,
    .in_kernel = false,
    .plan = plan_read,
    .launch = launch,
};
