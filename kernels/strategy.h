/* The contract between a counting strategy and whatever calls it. Valid C11 and C++. */
#pragma once

#include "job.h"

#ifdef __cplusplus
extern "C" {
#endif

enum exactness { EXACT, UNGUARANTEED, RACY };

struct count_plan {
    uint32_t blocks, block;
    size_t shared_bytes; /* for each block */
    size_t scratch_bytes;
    uint32_t route; /* that it will take, numbered as in the job; 0 if it has only one */
};

/* For a strategy that would take 0.2 s a sample under contention, where its time needs hundreds of placements. Its rate
 * hardly depends on the stream's length, except where zeroing and merging count, and on sorted keys, where shorter runs
 * flatter it. So a sweep gives it fewer events: those of the first row that matches. 0 events leaves the case out. */
struct short_stream {
    uint32_t distributions; /* a set of ON_DISTRIBUTION(distribution) */
    uint32_t counters_max;
    uint64_t events;
};

#define ON_DISTRIBUTION(distribution) (1u << (distribution))
enum {
    ON_UNIFORM = ON_DISTRIBUTION(DISTRIBUTION_UNIFORM),
    ON_ZIPF = ON_DISTRIBUTION(DISTRIBUTION_ZIPF),
    ON_HOT = ON_DISTRIBUTION(DISTRIBUTION_HOT),
    ON_SORTED = ON_DISTRIBUTION(DISTRIBUTION_SORTED),
    ON_UNSORTED = ON_UNIFORM | ON_ZIPF | ON_HOT,
};

/* A strategy never allocates, times, verifies, prints or waits for the device. Name its members without a gap: nvcc
 * 12.0 drops whatever follows one. */
struct strategy {
    const char *name;
    const char *family; /* where the counting happens; "ceiling" is reserved, see ceiling.cu */
    const char *summary;
    enum exactness exactness;
    bool in_kernel;         /* sees each key once and stores none, so it can live inside another kernel */
    bool address_sensitive; /* its time depends on where in global memory the counters lie */
    /* Fills in the zeroed plan and returns NULL, or returns why the job does not fit or is not taken. */
    const char *(*plan)(const struct count_job *job, struct count_plan *plan);
    /* Queues all the work, zeroing included. Returns a cudaError_t (an errno on a CPU). */
    int (*launch)(const struct count_job *job, const struct count_plan *plan);
    const struct short_stream *short_streams; /* NULL, or rows that end with an empty one */
    uint32_t takes;                           /* a set of TAKES_... */
    const char *const *routes; /* NULL, or the names of the algorithms that it chooses among, and then NULL */
};

/* Why a job that has no obstacle asks for more than the strategy takes, or NULL. */
static inline const char *strategy_refusal(const struct strategy *strategy, const struct count_job *job)
{
    static const char *const refusals[] = {"takes only u32 keys",
                                           "cannot add to existing totals",
                                           "takes no weights",
                                           "needs weights",
                                           "does not take this type of key, or these bins",
                                           "takes no 64-bit weights",
                                           "takes one dimension only",
                                           "takes no rows",
                                           "gives no ranks",
                                           "cannot run inside a divergent loop",
                                           "needs ranks"};
    uint32_t lacking =
        (job_needs(job) & ~strategy->takes) | (job->weight_type ? 0 : strategy->takes & TAKES_ONLY_WEIGHTED);
    lacking |= job->rank_order ? 0 : strategy->takes & TAKES_ONLY_RANKED;
    return lacking ? refusals[__builtin_ctz(lacking)] : NULL;
}

/* What every plan asks first. `strategy` may be NULL. */
static inline const char *job_refusal(const struct strategy *strategy, const struct count_job *job)
{
    const char *obstacle = job_obstacle(job);
    return obstacle || !strategy ? obstacle : strategy_refusal(strategy, job);
}

#ifdef __cplusplus
}
#endif
