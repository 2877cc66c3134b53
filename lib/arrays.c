/* The checks of a job's pointers. */
#include "internal.h"

#include <cuda_runtime_api.h>

enum { WRITTEN = 3, ARRAYS_MAX = WRITTEN + 1 + 2 * DIMENSIONS_MAX };

#define BYTES_MAX (UINT64_C(1) << 60) /* more than any device addresses, and exact enough as a double */

struct arrays {
    struct array {
        const char *name;
        const void *start;
        uint64_t bytes; /* from the first element to the end of the last */
        size_t alignment;
    } of[ARRAYS_MAX]; /* those that are written stand first */
    int count;
};

/* Of an array with an element for each event. Strides that would wrap give BYTES_MAX. */
static uint64_t spanned_bytes(const struct count_job *job, uint64_t stride, uint64_t row_stride, size_t each)
{
    if (!job->events)
        return 0;
    uint64_t last_row = job_rows(job) - 1, last_event = job->events / job_rows(job) - 1;
    if (((double)last_row * (double)row_stride + (double)last_event * (double)stride) * (double)each >= BYTES_MAX)
        return BYTES_MAX;
    return (last_row * row_stride + last_event * stride + 1) * each;
}

static void list_arrays(const struct count_job *job, size_t scratch_bytes, struct arrays *arrays)
{
    static const char *const fields[DIMENSIONS_MAX][2] = {{"dimensions[0].values", "dimensions[0].edges"},
                                                          {"dimensions[1].values", "dimensions[1].edges"},
                                                          {"dimensions[2].values", "dimensions[2].edges"},
                                                          {"dimensions[3].values", "dimensions[3].edges"}};
    size_t total = counter_bytes(job->counter_type), weight = weight_bytes(job->weight_type);
    uint64_t weight_row_stride = job->events / job_rows(job) + job->weight_row_gap;
    struct array *next = arrays->of;
    *next++ = (struct array){"totals", job->totals, totals_bytes(job), total};
    *next++ = (struct array){"scratch", job->scratch, scratch_bytes, 1};
    *next++ = (struct array){"ranks", job->ranks, job->rank_order ? job->events * total : 0, total};
    *next++ = (struct array){"weights", job->weights, spanned_bytes(job, 1, weight_row_stride, weight), weight};
    for (uint32_t i = 0; i < job_dimension_count(job); i++) {
        struct dimension of = job_dimension(job, i);
        bool several = job->dimension_count > 1;
        size_t value = key_bytes(of.type), edge = edge_bytes(of.range.edge_type);
        *next++ = (struct array){several ? fields[i][0] : "keys", of.values,
                                 spanned_bytes(job, of.stride, of.row_stride, value), value};
        if (of.range.binning == BINS_GIVEN)
            *next++ = (struct array){several ? fields[i][1] : "edges", of.range.edges, (of.counters + 1) * edge, edge};
    }
    arrays->count = (int)(next - arrays->of);
}

static bool overlap(const struct array *a, const struct array *b)
{
    uintptr_t a_start = (uintptr_t)a->start, b_start = (uintptr_t)b->start;
    return a->bytes && b->bytes && (a_start - b_start < b->bytes || b_start - a_start < a->bytes);
}

enum countbench_status library_check_layout(const struct count_job *job, size_t scratch_bytes)
{
    struct arrays arrays;
    list_arrays(job, scratch_bytes, &arrays);
    if (job->weights && !job->weight_type)
        return library_refuse("job.weights is given without job.weight_type");
    if (job->ranks && !job->rank_order)
        return library_refuse("job.ranks is given without job.rank_order");
    for (int i = 0; i < arrays.count; i++) {
        const struct array *array = &arrays.of[i];
        if (array->bytes && !array->start)
            return library_refuse("job.%s is NULL", array->name);
        if (array->bytes >= BYTES_MAX)
            return library_refuse("job.%s would span more memory than there is; check its size and strides",
                                  array->name);
        if (array->bytes && (uintptr_t)array->start % array->alignment)
            return library_refuse("job.%s is not aligned to its type's %zu bytes", array->name, array->alignment);
        for (int written = 0; written < i && written < WRITTEN; written++)
            if (overlap(&arrays.of[written], array))
                return library_refuse("the %s and the %s overlap", arrays.of[written].name, array->name);
    }
    return COUNTBENCH_OK;
}

/* True only where that is certain: memory that a graph will allocate is unknown while it is captured, and some systems
 * let the device reach all of the host's. */
static bool is_out_of_reach(const void *address, cudaStream_t stream)
{
    int device, reaches_host;
    struct cudaPointerAttributes pointer;
    enum cudaStreamCaptureStatus capture;
    if (cudaPointerGetAttributes(&pointer, address) || pointer.devicePointer || cudaGetDevice(&device))
        return false;
    if (pointer.type != cudaMemoryTypeUnregistered)
        return pointer.type == cudaMemoryTypeDevice && pointer.device != device;
    return !cudaDeviceGetAttribute(&reaches_host, cudaDevAttrPageableMemoryAccess, device) && !reaches_host &&
           !cudaStreamIsCapturing(stream, &capture) && capture == cudaStreamCaptureStatusNone;
}

/* A kernel that touched such memory would ruin the caller's context. */
enum countbench_status library_check_reach(const struct count_job *job, size_t scratch_bytes)
{
    struct arrays arrays;
    list_arrays(job, scratch_bytes, &arrays);
    for (const struct array *array = arrays.of; array < arrays.of + arrays.count; array++)
        if (array->bytes && is_out_of_reach(array->start, job->stream))
            return library_refuse("job.%s is not in memory that the current device can reach", array->name);
    return COUNTBENCH_OK;
}
