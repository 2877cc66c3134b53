/* The contract between a counting strategy and whatever calls it. Valid C11 and C++. */
#pragma once

#include "input/generator.h"
#include "input/types.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define COUNTERS_MAX (1u << 26)

enum exactness { EXACT, UNGUARANTEED, RACY };

struct device_limits {
    uint32_t compute_capability; /* of the code that runs: 90 for sm_90; 0 on a CPU */
    uint32_t sm_count;           /* on a CPU, the CPUs this process may use */
    uint32_t sm_ids;             /* %nsmid, which may exceed sm_count */
    uint32_t warp_ids;           /* %nwarpid */
    uint32_t threads_per_sm;
    uint32_t shared_bytes_per_block;
    uint32_t shared_bytes_per_sm;
    uint32_t l2_bytes;
};

/* Describes the current CUDA device. Returns a cudaError_t. */
int device_limits_query(struct device_limits *limits);

struct count_job {
    union { /* in device memory, aligned for their type */
        const uint32_t *keys;
        const void *typed_keys;
    };
    const struct key_generator *generator; /* if set, u32 keys are computed and `keys` is not read */
    uint64_t events;
    uint32_t counters;
    enum counter_type counter_type;
    void *totals;            /* `counters` values, aligned for their type */
    void *scratch;           /* count_plan.scratch_bytes with any contents; aligned as by cudaMalloc */
    uint32_t threads, block; /* 0 leaves the choice to the strategy */
    void *stream;            /* a cudaStream_t */
    struct device_limits device;

    /* Only for a strategy that `takes` them. Zero means u32 keys, no weights, and totals that are overwritten. */
    enum key_type key_type;
    struct bin_range range; /* for KEY_F32 */
    bool accumulate;        /* add to the totals that are there */
    enum weight_type weight_type;
    const void *weights; /* one for each key, in device memory, aligned for their type */

    uint32_t route; /* for tests: 1 + the place in the strategy's `routes` of the one to take; 0 lets it choose */
};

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

enum { TAKES_KEY_TYPES = 1, TAKES_ACCUMULATE = 2, TAKES_WEIGHTS = 4, TAKES_ONLY_WEIGHTED = 8 };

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

/* Why the job asks for more than the strategy takes, or NULL. */
static inline const char *strategy_refusal(const struct strategy *strategy, const struct count_job *job)
{
    if (job->key_type != KEY_U32 && !(strategy->takes & TAKES_KEY_TYPES))
        return "takes only u32 keys";
    if (job->accumulate && !(strategy->takes & TAKES_ACCUMULATE))
        return "cannot add to existing totals";
    if (job->weight_type == WEIGHTS_NONE)
        return strategy->takes & TAKES_ONLY_WEIGHTED ? "needs weights" : NULL;
    return strategy->takes & TAKES_WEIGHTS ? NULL : "takes no weights";
}

static inline size_t totals_bytes(const struct count_job *job)
{
    return job->counters * counter_bytes(job->counter_type);
}

/* Why the job contradicts itself or a limit, or NULL. It looks at no pointer, so a plan can ask before there are any.
 */
static inline const char *job_obstacle(const struct count_job *job)
{
    if ((unsigned)job->key_type >= KEY_TYPES || (unsigned)job->weight_type >= WEIGHT_TYPES ||
        (unsigned)job->counter_type >= COUNTER_TYPES)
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
    if (job->counter_type != sum_type(job->weight_type, job->counter_type == COUNTER_U64 ? COUNTER_U64 : COUNTER_U32))
        return "integer weights need u64 totals, float weights need f64 totals, and counts need u32 or u64 totals";
    return job->key_type == KEY_F32 ? bin_range_obstacle(job->range, job->counters) : NULL;
}

/* What every plan asks first. `strategy` may be NULL. */
static inline const char *job_refusal(const struct strategy *strategy, const struct count_job *job)
{
    const char *refusal = strategy ? strategy_refusal(strategy, job) : NULL;
    return refusal ? refusal : job_obstacle(job);
}

#ifdef __cplusplus
}
#endif
