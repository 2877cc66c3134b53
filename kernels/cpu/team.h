/* What the CPU strategies share: a team of threads, each with one stretch of the stream. */
#pragma once

#include "typed_keys.h"

enum { CPU_CACHE_LINE_BYTES = 128 }; /* two lines, because neighbours are prefetched together */

enum { CPU_TAKES = TAKES_KEY_TYPES | TAKES_ACCUMULATE | TAKES_WEIGHTS };

struct cpu_share {
    const struct count_job *job;
    uint32_t thread;
    uint64_t first, end;
};

/* Plans one block of job->threads threads, or of one for each CPU. */
const char *cpu_plan_team(const struct count_job *job, struct count_plan *plan);

/* Zeroes the totals, unless the job adds to them. */
void cpu_start_totals(const struct count_job *job);

/* Runs `count` on every thread of the team and waits for them. Returns an errno. */
int cpu_run_team(const struct count_job *job, const struct count_plan *plan, void (*count)(struct cpu_share));

/* The same between zeroing the scratch, which holds padded copies of the counters, and summing it into the totals. */
int cpu_run_on_copies(const struct count_job *job, const struct count_plan *plan, void (*count)(struct cpu_share));

static inline size_t cpu_copy_bytes(const struct count_job *job)
{
    return (totals_bytes(job) + CPU_CACHE_LINE_BYTES - 1) / CPU_CACHE_LINE_BYTES * CPU_CACHE_LINE_BYTES;
}

static inline void *cpu_copy(const struct count_job *job, uint32_t index)
{
    return (char *)job->scratch + index * cpu_copy_bytes(job);
}

/* The counter that event `index` names; `counters` or more for a miss. */
static inline uint32_t cpu_key(const struct count_job *job, uint64_t index)
{
    if (job->key_type != KEY_U32)
        return cpu_typed_key(job, index);
    return job->generator ? generator_key(job->generator, index) : job->keys[index];
}

static inline void cpu_add_plain(const struct count_job *job, volatile void *counts, uint32_t key)
{
    if (job->counter_type == COUNTER_U64)
        ((volatile uint64_t *)counts)[key]++;
    else
        ((volatile uint32_t *)counts)[key]++;
}

/* These add 1, or the weight of event `index`, to a counter. */
static inline void cpu_count_plain(const struct count_job *job, volatile void *counts, uint32_t key, uint64_t index)
{
    if (job->weight_type == WEIGHTS_NONE)
        cpu_add_plain(job, counts, key);
    else if (job->weight_type == WEIGHTS_U32)
        ((volatile uint64_t *)counts)[key] += ((const uint32_t *)job->weights)[index];
    else
        ((volatile double *)counts)[key] += ((const float *)job->weights)[index];
}

static inline void cpu_count_atomic(const struct count_job *job, void *counts, uint32_t key, uint64_t index)
{
    if (job->counter_type == COUNTER_U32)
        __atomic_fetch_add((uint32_t *)counts + key, 1, __ATOMIC_RELAXED);
    else if (job->counter_type == COUNTER_U64)
        __atomic_fetch_add((uint64_t *)counts + key, job->weight_type ? ((const uint32_t *)job->weights)[index] : 1,
                           __ATOMIC_RELAXED);
    else {
        double *total = (double *)counts + key, seen, sum;
        __atomic_load(total, &seen, __ATOMIC_RELAXED);
        do
            sum = seen + ((const float *)job->weights)[index];
        while (!__atomic_compare_exchange(total, &seen, &sum, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    }
}
