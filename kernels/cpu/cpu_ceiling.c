/* Reads or generates every key and counts nothing. The checksums follow the contract in ../ceiling.cu. */
#include "team.h"

static uint32_t sum_words(const uint32_t *words, uint64_t first, uint64_t end)
{
    uint32_t sum = 0;
    for (uint64_t i = first; i < end; i++)
        sum += words[i];
    return sum;
}

/* A loop for each kind of input, so that the compiler vectorises them. */
static void read_keys(struct cpu_share share)
{
    const struct count_job job = *share.job;
    uint32_t events = (uint32_t)(share.end - share.first), sum = events;
    uint64_t words_a_key = key_bytes(job.key_type) / sizeof(uint32_t);
    if (job.generator)
        for (uint64_t i = share.first; i < share.end; i++)
            sum += generator_key(job.generator, i);
    else if (job.key_type == KEY_U8)
        for (uint64_t i = share.first; i < share.end; i++)
            sum += ((const uint8_t *)job.typed_keys)[i];
    else if (job.key_type == KEY_U16)
        for (uint64_t i = share.first; i < share.end; i++)
            sum += ((const uint16_t *)job.typed_keys)[i];
    else
        sum += sum_words(job.keys, share.first * words_a_key, share.end * words_a_key);
    if (job.weight_type)
        sum += events + sum_words(job.weights, share.first, share.end);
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
    .takes = CPU_TAKES,
};
