/* Counts int64 ids in a device buffer with libcountbench, on its own stream.
 *
 *     nvcc count.c $(pkg-config --cflags --libs countbench) -o count */
#include <countbench.h>
#include <cuda_runtime_api.h>
#include <stdio.h>

enum { COUNTERS = 1000000, EACH = 10, EVENTS = COUNTERS * EACH };

static int64_t ids[EVENTS];
static uint32_t counts[COUNTERS];

static int fail(const char *why)
{
    fprintf(stderr, "count: %s\n", why);
    return 4;
}

int main(void)
{
    struct countbench_job job = {.size = sizeof job,
                                 .key_type = COUNTBENCH_I64,
                                 .events = EVENTS,
                                 .total_type = COUNTBENCH_U32,
                                 .counters = COUNTERS};
    if (countbench_scratch_bytes(&job, &job.scratch_bytes))
        return fail(countbench_message());

    cudaStream_t stream;
    void *keys;
    for (int64_t i = 0; i < EVENTS; i++)
        ids[i] = i * 7919 % COUNTERS;
    if (cudaStreamCreate(&stream) || cudaMalloc(&keys, sizeof ids) || cudaMalloc(&job.totals, sizeof counts) ||
        cudaMalloc(&job.scratch, job.scratch_bytes) ||
        cudaMemcpyAsync(keys, ids, sizeof ids, cudaMemcpyHostToDevice, stream))
        return fail(cudaGetErrorString(cudaGetLastError()));
    job.keys = keys;
    job.stream = stream;

    /* As often as you like: this only queues work on the stream. */
    if (countbench_count(&job))
        return fail(countbench_message());

    if (cudaMemcpyAsync(counts, job.totals, sizeof counts, cudaMemcpyDeviceToHost, stream) ||
        cudaStreamSynchronize(stream))
        return fail(cudaGetErrorString(cudaGetLastError()));
    int right = 0;
    while (right < COUNTERS && counts[right] == EACH)
        right++;
    printf("count: libcountbench %s, and the totals are %s\n", countbench_version(),
           right == COUNTERS ? "right" : "WRONG");
    return right != COUNTERS;
}
