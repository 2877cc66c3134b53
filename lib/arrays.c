/* The checks of a call's pointers. */
#include "internal.h"

#include <cuda_runtime_api.h>

#define BYTES_MAX (UINT64_C(1) << 53) /* more than any device addresses; below it, doubles count exactly */

void library_use(struct used_arrays *arrays, const char *name, const void *start, double elements, size_t each,
                 bool written)
{
    double bytes = elements * (double)each;
    if (bytes > 0)
        arrays->of[arrays->count++] =
            (struct used_array){name, start, bytes < (double)BYTES_MAX ? (uint64_t)bytes : BYTES_MAX, each, written};
}

/* By an array with an element for each event. */
static double elements_spanned(const struct count_job *job, uint64_t stride, uint64_t row_stride)
{
    uint64_t last_row = job_rows(job) - 1, last_event = job->events / job_rows(job) - 1;
    return job->events ? (double)last_row * (double)row_stride + (double)last_event * (double)stride + 1 : 0;
}

void library_use_job(struct used_arrays *arrays, const struct count_job *job, const struct edge_outputs *outputs,
                     size_t scratch_bytes)
{
    static const char *const names[DIMENSIONS_MAX][2] = {{"values of dimension 0", "edges of dimension 0"},
                                                         {"values of dimension 1", "edges of dimension 1"},
                                                         {"values of dimension 2", "edges of dimension 2"},
                                                         {"values of dimension 3", "edges of dimension 3"}};
    size_t total = counter_bytes(job->counter_type);
    double weights = elements_spanned(job, 1, job->events / job_rows(job) + job->weight_row_gap);
    library_use(arrays, "totals", job->totals, (double)job_rows(job) * job->counters, total, true);
    library_use(arrays, "scratch", job->scratch, (double)scratch_bytes, 1, true);
    library_use(arrays, "ranks", job->ranks, job->rank_order ? (double)job->events : 0, total, true);
    library_use(arrays, "weights", job->weights, weights, weight_bytes(job->weight_type), false);
    for (uint32_t i = 0; i < job_dimension_count(job); i++) {
        struct dimension of = job_dimension(job, i);
        bool several = job->dimension_count > 1;
        library_use(arrays, several ? names[i][0] : "keys", of.values, elements_spanned(job, of.stride, of.row_stride),
                    key_bytes(of.type), false);
        if (of.range.binning == BINS_GIVEN)
            library_use(arrays, several ? names[i][1] : "edges", of.range.edges, of.counters + 1.0,
                        edge_bytes(of.range.edge_type), false);
    }
    for (const struct edge_output *output = outputs->of; output < outputs->of + outputs->count; output++)
        library_use(arrays, "edges_out", output->memory, output->edges.bins + 1.0, edge_bytes(output->edges.type),
                    true);
}

static bool overlap(const struct used_array *a, const struct used_array *b)
{
    uintptr_t a_start = (uintptr_t)a->start, b_start = (uintptr_t)b->start;
    return a_start - b_start < b->bytes || b_start - a_start < a->bytes;
}

enum countbench_status library_check_layout(const struct used_arrays *arrays)
{
    for (const struct used_array *array = arrays->of; array < arrays->of + arrays->count; array++) {
        if (!array->start)
            return library_refuse("the pointer to the %s is NULL", array->name);
        if (array->bytes == BYTES_MAX)
            return library_refuse("the %s would span more memory than there is; check the sizes and strides",
                                  array->name);
        if ((uintptr_t)array->start % array->alignment)
            return library_refuse("the %s are not aligned to their type's %zu bytes", array->name, array->alignment);
        for (const struct used_array *earlier = arrays->of; earlier < array; earlier++)
            if ((earlier->written || array->written) && overlap(earlier, array))
                return library_refuse("the %s and the %s overlap", earlier->name, array->name);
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
enum countbench_status library_check_reach(const struct used_arrays *arrays, uint32_t flags, void *stream)
{
    for (int i = 0; !(flags & COUNTBENCH_ON_DEVICE) && i < arrays->count; i++)
        if (is_out_of_reach(arrays->of[i].start, stream))
            return library_refuse("the current device cannot reach the memory of the %s", arrays->of[i].name);
    return COUNTBENCH_OK;
}
