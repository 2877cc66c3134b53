/* The checks of a job's pointers. */
#include "internal.h"

#include <cuda_runtime_api.h>

enum { WRITTEN = 2, ARRAYS = 4 };

struct arrays {
    struct array {
        const char *name;
        const void *start;
        size_t bytes, alignment;
    } of[ARRAYS]; /* those that are written stand first */
};

static struct arrays arrays_of(const struct count_job *job, size_t scratch_bytes)
{
    return (struct arrays){{
        {"totals", job->totals, totals_bytes(job), counter_bytes(job->counter_type)},
        {"scratch", job->scratch, scratch_bytes, 1},
        {"keys", job->typed_keys, job->events * key_bytes(job->key_type), key_bytes(job->key_type)},
        {"weights", job->weights, job->events * weight_bytes(job->weight_type), weight_bytes(job->weight_type)},
    }};
}

static bool overlap(const struct array *a, const struct array *b)
{
    uintptr_t a_start = (uintptr_t)a->start, b_start = (uintptr_t)b->start;
    return a->bytes && b->bytes && (a_start - b_start < b->bytes || b_start - a_start < a->bytes);
}

enum countbench_status library_check_layout(const struct count_job *job, size_t scratch_bytes)
{
    const struct arrays arrays = arrays_of(job, scratch_bytes);
    if (job->weights && !job->weight_type)
        return library_refuse("job.weights is given without job.weight_type");
    for (int i = 0; i < ARRAYS; i++) {
        const struct array *array = &arrays.of[i];
        if (array->bytes && !array->start)
            return library_refuse("job.%s is NULL", array->name);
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
    const struct arrays arrays = arrays_of(job, scratch_bytes);
    for (const struct array *array = arrays.of; array < arrays.of + ARRAYS; array++)
        if (array->bytes && is_out_of_reach(array->start, job->stream))
            return library_refuse("job.%s is not in memory that the current device can reach", array->name);
    return COUNTBENCH_OK;
}
