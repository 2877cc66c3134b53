/* What the CPU strategies share: a team of threads, each with one stretch of the stream. */
#pragma once

#include "events.h"

enum { CPU_CACHE_LINE_BYTES = 128 }; /* two lines, because neighbours are prefetched together */

enum {
    CPU_TAKES = TAKES_KEY_TYPES | TAKES_ACCUMULATE | TAKES_WEIGHTS | TAKES_ANY_VALUES | TAKES_WIDE_WEIGHTS |
                TAKES_DIMENSIONS | TAKES_ROWS | TAKES_SIMULATED
};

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

/* The same between zeroing the scratch, which holds padded copies of the counters, and summing it into the totals.
 * Where the job has ranks, each copy is left with what the totals held before it was added. */
int cpu_run_on_copies(const struct count_job *job, const struct count_plan *plan, void (*count)(struct cpu_share));

static inline size_t cpu_copy_bytes(const struct count_job *job)
{
    return (totals_bytes(job) + CPU_CACHE_LINE_BYTES - 1) / CPU_CACHE_LINE_BYTES * CPU_CACHE_LINE_BYTES;
}

static inline void *cpu_copy(const struct count_job *job, uint32_t index)
{
    return (char *)job->scratch + index * cpu_copy_bytes(job);
}

/* These add 1, or the weight of event `index`, to a total. They return what an integer total held before. */
static inline uint64_t cpu_count_plain(const struct cpu_events *events, volatile void *totals, uint32_t key,
                                       uint64_t index)
{
    if (events->job.counter_type == COUNTER_U32)
        return ((volatile uint32_t *)totals)[key]++;
    if (events->job.counter_type == COUNTER_U64) {
        uint64_t before = ((volatile uint64_t *)totals)[key];
        ((volatile uint64_t *)totals)[key] = before + cpu_whole_weight(events, index);
        return before;
    }
    ((volatile double *)totals)[key] += cpu_float_weight(events, index);
    return 0;
}

static inline uint64_t cpu_count_atomic(const struct cpu_events *events, void *totals, uint32_t key, uint64_t index)
{
    if (events->job.counter_type == COUNTER_U32)
        return __atomic_fetch_add((uint32_t *)totals + key, 1, __ATOMIC_RELAXED);
    if (events->job.counter_type == COUNTER_U64)
        return __atomic_fetch_add((uint64_t *)totals + key, cpu_whole_weight(events, index), __ATOMIC_RELAXED);
    double *total = (double *)totals + key, weight = cpu_float_weight(events, index), seen, sum;
    __atomic_load(total, &seen, __ATOMIC_RELAXED);
    do
        sum = seen + weight;
    while (!__atomic_compare_exchange(total, &seen, &sum, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return 0;
}

#define CPU_NO_RANK UINT64_MAX

static inline void cpu_set_rank(const struct count_job *job, uint64_t index, uint64_t rank)
{
    if (job->counter_type == COUNTER_U32)
        ((uint32_t *)job->ranks)[index] = (uint32_t)rank;
    else
        ((uint64_t *)job->ranks)[index] = rank;
}
