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
#define COUNTBENCH_DIMENSIONS_MAX 4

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
    COUNTBENCH_I16 = 12,
    COUNTBENCH_BOOL = 13 /* a byte that is 0 or 1 */
};

enum countbench_flag {
    COUNTBENCH_ACCUMULATE = 1, /* add to the totals that are there, instead of overwriting them */
    COUNTBENCH_FLOAT_EDGES =
        2, /* work out even edges in their own type, as NumPy does when it finds the range itself */
    /* The same bits on every run: the float weights of each total are summed exactly, and rounded once. That needs all
     * the scratch that countbench_scratch_bytes gives. Counts and integer weights are reproducible without it. */
    COUNTBENCH_REPRODUCIBLE = 4,
    COUNTBENCH_ON_DEVICE = 8, /* the caller knows that the current device can reach the arrays, so CUDA is not asked */
    COUNTBENCH_EXACT_ENDS = 16, /* only for a dimension: see its `first` and `last` */
    /* Queue the work in the way that takes the host least time, for a caller whose device waits for it. */
    COUNTBENCH_HOST_BOUND = 32
};

enum countbench_rank_order {
    COUNTBENCH_RANKS_ANY = 1,   /* it may differ between runs */
    COUNTBENCH_RANKS_STABLE = 2 /* that of the keys */
};

/* One value of each event. Its fields mean what those of the job do for `keys`. */
struct countbench_dimension {
    const void *values;
    uint32_t type;
    uint32_t flags;      /* COUNTBENCH_FLOAT_EDGES and COUNTBENCH_EXACT_ENDS */
    uint64_t counters;   /* along this dimension */
    uint64_t stride;     /* elements from one event to the next; 0 means 1. The columns of an (N, D) array have D */
    uint64_t row_stride; /* elements from the start of one row to the next; 0 if the rows follow each other */
    double low, high;
    const void *edges;
    void *edges_out;
    uint32_t edge_type;
    /* With COUNTBENCH_EXACT_ENDS, 64-bit integers outside first..last are not counted, though as doubles they may equal
     * `low` or `high`. Signed bounds are cast. */
    uint64_t first, last;
};

/* Start from zeroes. Fields are only ever added at the end, and zero means what the job did without them.
 * The arrays are in device memory, overlap nothing that is written, and need only their type's alignment. */
struct countbench_job {
    size_t size; /* sizeof(struct countbench_job) */

    const void *keys; /* without bins, an integer key names its counter; one outside 0..counters-1 is not counted */
    uint64_t events;  /* how many keys, in all the rows together; may be 0 */
    void *totals;
    uint64_t counters;   /* how many totals each row has: 1 to COUNTBENCH_COUNTERS_MAX in all the rows together */
    const void *weights; /* optional: each key adds its weight instead of 1 */

    uint32_t key_type;    /* any countbench_type */
    uint32_t total_type;  /* COUNTBENCH_U32, _U64 or _I64; 64 bits for integer weights, and _F64 for float weights */
    uint32_t weight_type; /* COUNTBENCH_NONE, _U32, _I64, _U64, _F32 or _F64 */
    uint32_t flags;       /* a set of countbench_flag */

    /* Keys fall into `counters` even bins over this range, as in numpy.histogram. Others and NaN are left out. */
    double low, high;

    void *scratch;        /* any contents and alignment; in use until the stream has done the count */
    size_t scratch_bytes; /* less than countbench_scratch_bytes gives, even 0, only costs time; but see the flags */
    void *stream;         /* a cudaStream_t. 0 is always the legacy stream; name cudaStreamPerThread for that one */

    /* Instead of a range: counters + 1 edges that do not decrease, of type COUNTBENCH_F32, _F64, _I64 or _U64. With a
     * range, `edge_type` is what even edges are rounded to: _F16, _F32 or _F64, or 0 for _F32 if the keys are floats of
     * up to 32 bits and _F64 otherwise. */
    const void *edges;
    void *edges_out; /* optional, with a range: gets the counters + 1 even edges, in their type */
    uint32_t edge_type;

    /* With a countbench_rank_order, each key also gets its number among its equals, or all ones if it is not counted.
     * Ranks have the type of the totals, and with COUNTBENCH_ACCUMULATE they go on from them. They are for integer keys
     * without bins, weights, rows or dimensions. Stable ones need all the scratch that they ask for. */
    uint32_t rank_order;
    void *ranks;

    /* Each row has events / rows of the keys, and `counters` totals of its own. 0 means 1. */
    uint64_t rows;
    uint64_t row_stride;        /* keys from the start of one row to the next; 0 if the rows follow each other */
    uint64_t weight_row_stride; /* the same for the weights */

    /* Instead of `keys`, their type, bins and stride: those of these that have a type. The totals are then an array in
     * C order, and `counters` may be left 0. An event that misses in any dimension is not counted. */
    struct countbench_dimension dimensions[COUNTBENCH_DIMENSIONS_MAX];
};

/* The scratch with which the job is fastest; often 0. It depends on none of the job's pointers. */
enum countbench_status countbench_scratch_bytes(const struct countbench_job *job, size_t *bytes);

/* Checks the job, and queues the count on its stream. */
enum countbench_status countbench_count(const struct countbench_job *job);

/* A kernel that counts with <countbench/counter.cuh> can log the keys that miss its cache, to be counted after it.
 * These calls read only the job's totals, counters, total_type, scratch and stream, which must stay the same. */
struct countbench_log {
    uint32_t *keys;
    uint64_t *reserved;
    uint32_t capacity; /* 0 if the scratch is too small to be of use */
};

/* The scratch for a log that has room for job.events keys. A full log only costs time. */
enum countbench_status countbench_log_scratch_bytes(const struct countbench_job *job, size_t *bytes);

/* Before the kernel: queues the emptying of a log in the scratch, and describes it for the kernel's counter_ref. */
enum countbench_status countbench_log_start(const struct countbench_job *job, struct countbench_log *log);

/* After it, once for each start: queues adding the logged keys to the totals. */
enum countbench_status countbench_log_count(const struct countbench_job *job);

/* The rest of what a histogram may need. Like a count, each call checks its arrays and queues its work on the stream,
 * and COUNTBENCH_ON_DEVICE may be among its flags. None flushes subnormal floats to zero. */
struct countbench_array {
    void *data;
    uint64_t size; /* in elements */
    uint32_t type;
};

/* Copies to an array of the same size, or adds to it with COUNTBENCH_ACCUMULATE. Integers, which come only from
 * integers, wrap; floats are rounded. The arrays may be the same memory if their elements have the same size. */
enum countbench_status countbench_convert(struct countbench_array from, struct countbench_array to, uint32_t flags,
                                          void *stream);

struct countbench_extent {
    double least, greatest; /* both NaN if any value is */
};

/* Shares out one or more values, `stride` elements apart, among 1 to 65535 parts, and writes the extent of each. A part
 * for every 4096 values, up to about 1024, is fastest. The parts may be in pinned host memory. */
enum countbench_status countbench_find_extents(struct countbench_array values, uint64_t stride,
                                               struct countbench_extent *parts, uint32_t part_count, uint32_t flags,
                                               void *stream);

/* Writes 1 if the edges do not decrease and none is NaN, and otherwise 0. `in_order` may be in pinned host memory. */
enum countbench_status countbench_check_edges(struct countbench_array edges, uint32_t *in_order, uint32_t flags,
                                              void *stream);

#define COUNTBENCH_DENSITY_SCRATCH 1024 /* doubles */

/* Writes each total over the volume of its cell and over the sum of its row, as numpy.histogramdd does. The edges of
 * the dimensions tell how long a row is. `densities` may be 64-bit totals themselves. `scratch` is needed only for rows
 * of more than COUNTBENCH_DENSITY_SCRATCH totals. */
enum countbench_status countbench_density(struct countbench_array totals, const struct countbench_array *edges,
                                          uint32_t dimensions, double *densities, double *scratch, uint32_t flags,
                                          void *stream);

/* Why the calling thread's last failed call failed. */
const char *countbench_message(void);

/* Of the library that was loaded, such as "0.1.0". */
const char *countbench_version(void);

#ifdef __cplusplus
}
#endif

#endif
