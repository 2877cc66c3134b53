// A kernel that zeroes its own totals, so that a count is one launch: a short count costs the host more than the GPU.
// Its blocks are one cluster (sm_90 and newer), whose barrier stands between the zeroing and the adding.
#pragma once

#include "route.cuh"
#include "zeroing.cuh"

namespace countbench
{

constexpr uint32_t CLUSTER_BLOCKS_MAX = 8;

// For all threads. A __syncthreads and await_own_zeroing must follow before the totals are touched again.
__device__ __forceinline__ void start_own_zeroing(const total_range &totals)
{
#pragma unroll 1
    for (uint32_t key = whole_grid().rank; key < totals.size; key += whole_grid().size)
        totals.store(key, 0);
#if __CUDA_ARCH__ >= 900
    asm volatile("barrier.cluster.arrive;" ::: "memory");
#endif
}

__device__ __forceinline__ void await_own_zeroing()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("barrier.cluster.wait;" ::: "memory");
#endif
}

// A count's only kernel, which starts as overlap_of_first says. That of a cluster must also work as one block, which is
// all that it gets if it was compiled for an older card.
template <class... Parameters, class... Arguments>
cudaError_t launch_alone(void (*kernel)(Parameters...), const count_job *job, count_plan shape, bool as_cluster,
                         Arguments... arguments)
{
    if (as_cluster && compiled_for(kernel) < 90)
        shape.blocks = 1, as_cluster = false;
    cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {shape.blocks, 1, 1};
    return launch_with({overlap_of_first(kernel, job), as_cluster ? cluster : cudaLaunchAttribute{}}, kernel, job,
                       shape, arguments...);
}

} // namespace countbench
