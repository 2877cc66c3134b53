/* libcountbench: counts keys on a CUDA device. Valid C99 and C++; it needs no CUDA header.
 *
 *     struct countbench_job job = {.size = sizeof job, .keys = keys, .key_type = COUNTBENCH_I64, .events = events,
 *                                  .totals = totals, .total_type = COUNTBENCH_U64, .counters = 256, .stream = stream};
 *     countbench_scratch_bytes(&job, &job.scratch_bytes);
 *     cudaMalloc(&job.scratch, job.scratch_bytes);
 *     if (countbench_count(&job))
 *         fprintf(stderr, "%s\n", countbench_message());
 *
 * Calls work on the calling thread's current device. They never allocate or synchronise, may be captured in a graph,
 * and may come from several threads at once. */
#ifndef COUNTBENCH_H
#define COUNTBENCH_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define COUNTBENCH_COUNTERS_MAX 1073741824u /* 2^30 */

enum countbench_status {
    COUNTBENCH_OK = 0,
    COUNTBENCH_INVALID = 1,   /* the job is wrong; nothing was queued */
    COUNTBENCH_CUDA_ERROR = 2 /* CUDA refused a call */
};

enum countbench_type {
    COUNTBENCH_NONE = 0,
    COUNTBENCH_U8 = 1,
    COUNTBENCH_U16 = 2,
    COUNTBENCH_U32 = 3,
    COUNTBENCH_U64 = 4,
    COUNTBENCH_I32 = 5,
    COUNTBENCH_I64 = 6,
    COUNTBENCH_F32 = 7,
    COUNTBENCH_F64 = 8,
    COUNTBENCH_F16 = 9,
    COUNTBENCH_BF16 = 10,
    COUNTBENCH_I8 = 11,
    COUNTBENCH_I16 = 12
};

enum countbench_flag {
    COUNTBENCH_ACCUMULATE = 1,  /* add to the totals that are there, instead of overwriting them */
    COUNTBENCH_FLOAT_EDGES = 2, /* work out the bins' edges in float, as NumPy does when it finds the range itself */
    /* The same bits on every run: the f32 weights of each total are summed exactly, and rounded once. That needs all
     * the scratch that countbench_scratch_bytes gives. Counts and u32 weights are reproducible without it. */
    COUNTBENCH_REPRODUCIBLE = 4
};

/* Start from zeroes. Fields are only ever added at the end, and zero means what the job did without them.
 * The arrays are in device memory, do not overlap the totals or the scratch, and need only their type's alignment. */
struct countbench_job {
    size_t size; /* sizeof(struct countbench_job) */

    const void *keys; /* an integer key names its counter; one outside 0..counters-1 is not counted */
    uint64_t events;  /* how many keys; may be 0 */
    void *totals;
    uint64_t counters;   /* how many totals: 1 to COUNTBENCH_COUNTERS_MAX */
    const void *weights; /* optional: each key adds its weight instead of 1 */

    uint32_t key_type;    /* COUNTBENCH_U8, _U16, _U32, _I32, _I64 or _F32 */
    uint32_t total_type;  /* COUNTBENCH_U32 or _U64; _U64 for u32 weights, and _F64 for f32 weights */
    uint32_t weight_type; /* COUNTBENCH_NONE, _U32 or _F32 */
    uint32_t flags;       /* a set of countbench_flag */

    /* f32 keys fall into `counters` even bins over this range, as in numpy.histogram. Others and NaN are left out. */
    double low, high;

    void *scratch;        /* any contents and alignment; in use until the stream has done the count */
    size_t scratch_bytes; /* less than countbench_scratch_bytes gives, even 0, only costs time; but see the flags */
    void *stream;         /* a cudaStream_t. 0 is always the legacy stream; name cudaStreamPerThread for that one */
};

/* The scratch with which the job is fastest; often 0. It depends on none of the job's pointers. */
enum countbench_status countbench_scratch_bytes(const struct countbench_job *job, size_t *bytes);

/* Checks the job, and queues the count on its stream. */
enum countbench_status countbench_count(const struct countbench_job *job);

/* Why the calling thread's last failed call failed. */
const char *countbench_message(void);

/* Of the library that was loaded, such as "0.1.0". */
const char *countbench_version(void);

#ifdef __cplusplus
}
#endif

#endif
