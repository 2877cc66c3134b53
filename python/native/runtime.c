#include "runtime.h"

#include "lib/internal.h"

#include <cuda_runtime_api.h>

bool countbench_python_is_capturing(void *stream)
{
    enum cudaStreamCaptureStatus capture;
    return !cudaStreamIsCapturing(stream, &capture) && capture != cudaStreamCaptureStatusNone;
}

enum countbench_status countbench_python_pin(void **memory, size_t bytes)
{
    return library_cuda_result("use the GPU",
                               cudaHostAlloc(memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped));
}

enum countbench_status countbench_python_upload(void *to, const void *from, size_t bytes, void *stream)
{
    return library_cuda_result("copy to the GPU", cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream));
}

enum countbench_status countbench_python_synchronize(void *stream)
{
    return library_cuda_result("wait for the GPU", cudaStreamSynchronize(stream));
}

enum countbench_status countbench_python_await(const volatile uint32_t *word, uint32_t unchanged, void *stream)
{
    cudaError_t state = cudaErrorNotReady; /* a stream that has failed will never write the word */
    while (*word == unchanged && state == cudaErrorNotReady)
        state = cudaStreamQuery(stream);
    return library_cuda_result("wait for the GPU", state == cudaErrorNotReady ? 0 : (int)state);
}
