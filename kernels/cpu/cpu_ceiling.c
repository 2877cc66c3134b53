/* Reads or generates every key and counts nothing. The checksums follow the contract in ../ceiling.cu. */
#include "team.h"

#include <string.h>

/* A loop for each size, so that the compiler vectorises them. */
static inline uint32_t sum_words(const void *values, size_t bytes, uint64_t stride, uint64_t first, uint64_t count)
{
    uint32_t sum = (uint32_t)count;
    uint64_t end = first + count * stride;
    for (uint64_t i = first; bytes == sizeof(uint8_t) && i < end; i += stride)
        sum += ((const uint8_t *)values)[i];
    for (uint64_t i = first; bytes == sizeof(uint16_t) && i < end; i += stride)
        sum += ((const uint16_t *)values)[i];
    for (uint64_t i = first; bytes == sizeof(uint32_t) && i < end; i += stride)
        sum += ((const uint32_t *)values)[i];
    for (uint64_t i = first; bytes == sizeof(uint64_t) && i < end; i += stride)
        sum += (uint32_t)((const uint64_t *)values)[i] + (uint32_t)(((const uint64_t *)values)[i] >> 32);
    return sum;
}

static uint32_t sum_stored(const struct cpu_events *events, uint64_t first, uint64_t end)
{
    const struct count_job *job = &events->job;
    uint32_t sum = 0;
    for (uint64_t count; first < end; first += count) {
        uint64_t row = first / events->row_length, column = first % events->row_length;
        count = end - first < events->row_length - column ? end - first : events->row_length - column;
        for (const struct dimension *of = events->dimensions; of < events->dimensions + job_dimension_count(job);
             of++) {
            uint64_t start = row * of->row_stride + column * of->stride;
            sum += of->stride == 1 ? sum_words(of->values, key_bytes(of->type), 1, start, count)
                                   : sum_words(of->values, key_bytes(of->type), of->stride, start, count);
        }
        if (job->weight_type)
            sum += sum_words(job->weights, weight_bytes(job->weight_type), 1, cpu_weight_place(events, first), count);
    }
    return sum;
}

static uint32_t sum_generated(const struct cpu_events *events, uint64_t first, uint64_t end)
{
    const struct key_generator generator = *events->job.generator;
    uint32_t sum = 0;
    for (uint64_t i = first; !events->job.simulated && i < end; i++)
        sum += generator_key(&generator, i) + 1;
    for (uint64_t i = first; events->job.simulated && i < end; i++) {
        uint32_t weight = simulated_weight(i);
        if (events->job.weight_type == WEIGHTS_F32)
            memcpy(&weight, &(float){(float)cpu_float_weight(events, i)}, sizeof weight);
        sum += stream_key(&generator, i) + 1 + (events->job.weight_type ? weight + 1 : 0);
    }
    return sum;
}

static void read_keys(struct cpu_share share)
{
    const struct cpu_events events = cpu_events_of(share.job);
    const struct count_job *job = share.job;
    size_t rank_bytes = counter_bytes(job->counter_type);
    ((uint32_t *)job->scratch)[share.thread] =
        (job->generator ? sum_generated : sum_stored)(&events, share.first, share.end);
    if (job->rank_order)
        memset((char *)job->ranks + share.first * rank_bytes, 0, (share.end - share.first) * rank_bytes);
}

static const char *plan_read(const struct count_job *job, struct count_plan *plan)
{
    const char *unfit = cpu_plan_team(job, plan);
    plan->scratch_bytes = plan->block * sizeof(uint32_t);
    return unfit;
}

static int launch(const struct count_job *job, const struct count_plan *plan)
{
    if (job->rows > 1)
        memset(job->totals, 0, totals_bytes(job));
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
    .takes = CPU_TAKES | TAKES_RANKS,
};
