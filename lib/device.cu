// The current device's limits. Unlike device_limits_query it runs no kernel, so a stream may be under capture.
#include "internal.h"

#include "kernels/launch.cuh"

// Never launched. Its attributes tell which of the library's builds the device would run.
static __global__ void marker() {}

static cudaError_t read_limits(int device, device_limits *limits)
{
    const struct {
        cudaDeviceAttr attribute;
        uint32_t *field;
    } wanted[] = {{cudaDevAttrMultiProcessorCount, &limits->sm_count},
                  {cudaDevAttrMaxThreadsPerMultiProcessor, &limits->threads_per_sm},
                  {cudaDevAttrMaxSharedMemoryPerBlockOptin, &limits->shared_bytes_per_block},
                  {cudaDevAttrMaxSharedMemoryPerMultiprocessor, &limits->shared_bytes_per_sm},
                  {cudaDevAttrL2CacheSize, &limits->l2_bytes}};
    for (auto [attribute, field] : wanted)
        RETURN_IF_ERROR(cudaDeviceGetAttribute(reinterpret_cast<int *>(field), attribute, device));
    cudaFuncAttributes code;
    RETURN_IF_ERROR(cudaFuncGetAttributes(&code, marker));
    limits->compute_capability = code.ptxVersion;
    return cudaSuccess; // `auto` uses neither sm_ids nor warp_ids
}

int library_device_limits(device_limits *limits)
{
    static thread_local int known_device = -1;
    static thread_local device_limits known;
    int device;
    RETURN_IF_ERROR(cudaGetDevice(&device));
    if (device != known_device) {
        known_device = -1;
        RETURN_IF_ERROR(read_limits(device, &known));
        known_device = device;
    }
    *limits = known;
    return cudaSuccess;
}
