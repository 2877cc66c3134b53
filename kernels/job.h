/* What a strategy is asked to count, and the jobs that none can. Valid C11 and C++. */
#pragma once

#include "input/events.h"
#include "input/generator.h"

#ifdef __cplusplus
extern "C" {
#endif

#define COUNTERS_MAX (1u << 30) /* in all the rows together */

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

/* Each event's number among those with its key: in any order, or in that of the input. */
enum rank_order { RANKS_NONE, RANKS_ANY, RANKS_STABLE };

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
    struct bin_range range; /* for floats, and for integers in bins */
    bool accumulate;        /* add to the totals that are there */
    enum weight_type weight_type;
    const void *weights; /* one for each key, in device memory, aligned for their type */

    /* If there are any, they stand for `typed_keys`, `key_type` and `range`, and `counters` is the product of theirs.
     * The last dimension's counters are neighbours in the totals. An event that misses in any is a miss. */
    uint32_t dimension_count;
    struct dimension dimensions[DIMENSIONS_MAX];

    /* With rows, each has events / rows of the events, and `counters` totals of its own. 0 is one row, for a strategy
     * that knows of none. Only `dimensions` can leave gaps between the rows of the keys. */
    uint64_t rows;
    uint64_t weight_row_gap; /* weights that are skipped after each row */

    /* For integer keys without bins, weights, rows or dimensions. With `accumulate`, ranks go on from the totals. */
    enum rank_order rank_order;
    void *ranks; /* one for each event, in the type of the totals; all ones for a miss */

    /* The generator's events, and any weights, arise in a divergent loop, as in a simulation: input/simulation.cuh. */
    bool simulated;
    uint32_t shared_limit; /* the shared memory that a block may use, if not 0 */

    uint32_t route; /* for tests: 1 + the place in the strategy's `routes` of the one to take; 0 lets it choose */

    /* Two ways to spare the host, which takes longer over a launch than the device does over a short count. */
    bool host_bound;                      /* launch and zero in the ways that are quickest to queue */
    struct edge_outputs *unwritten_edges; /* if not NULL, a route may write them, and then sets their count to 0 */
};

/* What a strategy can opt in to. */
enum {
    TAKES_KEY_TYPES = 1, /* u8, u16, i32 and i64 keys, and f32 keys in even bins with f32 edges */
    TAKES_ACCUMULATE = 2,
    TAKES_WEIGHTS = 4, /* u32 and f32 */
    TAKES_ONLY_WEIGHTED = 8,
    TAKES_ANY_VALUES = 16,   /* every type of key, in every kind of bin */
    TAKES_WIDE_WEIGHTS = 32, /* i64 and f64 */
    TAKES_DIMENSIONS = 64,
    TAKES_ROWS = 128,
    TAKES_RANKS = 256,
    TAKES_SIMULATED = 512,
    TAKES_ONLY_RANKED = 1024,
};

HOST_DEVICE uint64_t job_rows(const struct count_job *job)
{
    return job->rows ? job->rows : 1;
}

HOST_DEVICE size_t totals_bytes(const struct count_job *job)
{
    return job_rows(job) * job->counters * counter_bytes(job->counter_type);
}

HOST_DEVICE uint32_t job_dimension_count(const struct count_job *job)
{
    return job->dimension_count ? job->dimension_count : 1;
}

/* Plain keys are one dimension too. */
HOST_DEVICE struct dimension job_dimension(const struct count_job *job, uint32_t which)
{
    struct dimension plain = {job->typed_keys, 1,         job->events / job_rows(job), job->key_type,
                              job->counters,   job->range};
    return job->dimension_count ? job->dimensions[which] : plain;
}

/* The TAKES_... that the job needs. */
static inline uint32_t job_needs(const struct count_job *job)
{
    uint32_t needs = (job->accumulate ? TAKES_ACCUMULATE : 0) | (job->weight_type ? TAKES_WEIGHTS : 0) |
                     (job->weight_type > WEIGHTS_F32 ? TAKES_WIDE_WEIGHTS : 0) |
                     (job->dimension_count ? TAKES_DIMENSIONS : 0) | (job->rows > 1 ? TAKES_ROWS : 0) |
                     (job->rank_order ? TAKES_RANKS : 0) | (job->simulated ? TAKES_SIMULATED : 0);
    for (uint32_t i = 0; i < job_dimension_count(job); i++) {
        struct dimension of = job_dimension(job, i);
        bool own_bins = of.type == KEY_F32
                            ? of.range.binning != BINS_GIVEN && edge_type_of(&of.range, of.type) == EDGES_F32
                            : of.type < KEY_F32 && of.range.binning == BINS_BY_TYPE;
        needs |= (of.type != KEY_U32 ? TAKES_KEY_TYPES : 0) | (own_bins ? 0 : TAKES_ANY_VALUES);
    }
    return needs;
}

static inline const char *dimensions_obstacle(const struct count_job *job)
{
    double cells = 1;
    if (job->dimension_count > DIMENSIONS_MAX)
        return "there can be at most 4 dimensions";
    for (uint32_t i = 0; i < job_dimension_count(job); i++) {
        struct dimension of = job_dimension(job, i);
        if ((unsigned)of.type >= KEY_TYPES)
            return "the type of the keys is unknown";
        cells *= of.counters;
        const char *obstacle = of.counters ? bins_obstacle(&of.range, of.type, of.counters) : NULL;
        if (obstacle)
            return obstacle;
    }
    return cells == job->counters ? NULL : "the counters must be the product of those of the dimensions";
}

/* Why the job contradicts itself or a limit, or NULL. It looks at no pointer, so a plan can ask before there are any.
 */
static inline const char *job_obstacle(const struct count_job *job)
{
    if ((unsigned)job->weight_type >= WEIGHT_TYPES || (unsigned)job->counter_type >= COUNTER_TYPES ||
        (unsigned)job->rank_order > RANKS_STABLE)
        return "the type of the weights, the totals or the ranks is unknown";
    if (job->counters < 1 || job_rows(job) > COUNTERS_MAX / job->counters)
        return "there must be from 1 to 2^30 counters, in all the rows together";
    if (job->events > UINT64_C(1) << 48)
        return "there must be at most 2^48 events";
    if (job->events % job_rows(job))
        return "every row must have the same number of events";
    if (job->counter_type == COUNTER_U32 && job->events / job_rows(job) > UINT32_MAX)
        return "u32 totals could wrap with 2^32 events or more; use u64 totals";
    if (job->block % 32 || job->block > 1024)
        return "a block must be a multiple of 32 threads, up to 1024";
    if (job->counter_type != sum_type(job->weight_type, job->counter_type == COUNTER_U64 ? COUNTER_U64 : COUNTER_U32))
        return "integer weights need u64 totals, float weights need f64 totals, and counts need u32 or u64 totals";
    const char *obstacle = dimensions_obstacle(job);
    if (obstacle)
        return obstacle;
    uint32_t needs = job_needs(job);
    if (job->generator &&
        (needs & ~(uint32_t)(TAKES_ACCUMULATE | TAKES_SIMULATED | (job->simulated ? TAKES_WEIGHTS : 0))))
        return "generated keys are u32, in one row and one dimension, and only simulated ones have u32 or f32 weights";
    if (job->rank_order &&
        (needs & (TAKES_WEIGHTS | TAKES_ROWS | TAKES_DIMENSIONS) || binning_of(&job->range, job->key_type)))
        return "ranks are for integer keys, without bins, weights, rows or dimensions";
    return NULL;
}

#ifdef __cplusplus
}
#endif
