// Reads the limits that strategies plan by. Two of them exist only as special registers, so this runs a kernel.
#include "families/special_registers.cuh"
#include "launch.cuh"

static __device__ uint3 seen_by_kernel;

static __global__ void read_limits()
{
#ifdef __CUDA_ARCH__
    seen_by_kernel = {read_nsmid(), read_nwarpid(), __CUDA_ARCH__ / 10};
#endif
}

extern "C" int device_limits_query(device_limits *limits)
{
    int device;
    cudaDeviceProp properties;
    uint3 seen;
    RETURN_IF_ERROR(cudaGetDevice(&device));
    RETURN_IF_ERROR(cudaGetDeviceProperties(&properties, device));
    read_limits<<<1, 1>>>();
    RETURN_IF_ERROR(cudaGetLastError());
    RETURN_IF_ERROR(cudaMemcpyFromSymbol(&seen, seen_by_kernel, sizeof seen));
    limits->compute_capability = seen.z;
    limits->sm_count = properties.multiProcessorCount;
    limits->sm_ids = seen.x;
    limits->warp_ids = seen.y;
    limits->threads_per_sm = properties.maxThreadsPerMultiProcessor;
    limits->shared_bytes_per_block = properties.sharedMemPerBlockOptin;
    limits->shared_bytes_per_sm = properties.sharedMemPerMultiprocessor;
    limits->l2_bytes = properties.l2CacheSize;
    return cudaSuccess;
}
