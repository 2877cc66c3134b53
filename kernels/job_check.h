/* The jobs that no strategy can count. Valid C11 and C++. */
#pragma once

#include "strategy.h"

/* Why the job contradicts itself or a limit, or NULL. It looks at no pointer, so a plan can ask before there are any.
 */
static inline const char *job_obstacle(const struct count_job *job)
{
    if ((unsigned)job->key_type > KEY_F32 || (unsigned)job->weight_type > WEIGHTS_F32 ||
        (unsigned)job->counter_type > COUNTER_F64)
        return "the type of the keys, the weights or the totals is unknown";
    if (job->generator && (job->key_type != KEY_U32 || job->weight_type))
        return "generated keys are u32, and have no weights";
    if (job->counters < 1 || job->counters > COUNTERS_MAX)
        return "there must be from 1 to 2^26 counters";
    if (job->events > UINT64_C(1) << 48)
        return "there must be at most 2^48 events";
    if (job->counter_type == COUNTER_U32 && job->events > UINT32_MAX)
        return "u32 totals could wrap with 2^32 events or more; use u64 totals";
    if (job->block % 32 || job->block > 1024)
        return "a block must be a multiple of 32 threads, up to 1024";
    if (job->weight_type == WEIGHTS_U32 && job->counter_type != COUNTER_U64)
        return "u32 weights need u64 totals";
    if ((job->weight_type == WEIGHTS_F32) != (job->counter_type == COUNTER_F64))
        return "f32 weights need f64 totals, and nothing else takes them";
    return job->key_type == KEY_F32 ? bin_range_obstacle(job->range, job->counters) : NULL;
}

/* What every plan asks first. `strategy` may be NULL. */
static inline const char *job_refusal(const struct strategy *strategy, const struct count_job *job)
{
    const char *refusal = strategy ? strategy_refusal(strategy, job) : NULL;
    return refusal ? refusal : job_obstacle(job);
}
