// Zeroing the totals while the kernel that counts into them is already under way (sm_90 and newer).
#pragma once

#include "launch.cuh"

// Any alignment of 4 bytes.
__device__ inline void zero_words(void *memory, size_t words)
{
    uint32_t *start = static_cast<uint32_t *>(memory), rank = whole_grid().rank;
    size_t head = min(words, (0 - reinterpret_cast<uintptr_t>(start)) % sizeof(uint4) / sizeof *start);
    for (size_t i = rank; i < (words - head) / 4; i += whole_grid().size)
        reinterpret_cast<uint4 *>(start + head)[i] = {};
    if (rank < head)
        start[rank] = 0;
    if (rank < (words - head) % 4)
        start[words - 1 - rank] = 0;
}

inline count_plan zeroing_shape(const count_job *job, size_t bytes)
{
    return {uint32_t(std::clamp<size_t>(divide_up(bytes, 256 * 64), 1, 4 * job->device.sm_count)), 256};
}

template <int = 0>
__global__ void zero_early(void *totals, size_t words)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
    zero_words(totals, words);
}

// Every thread of a kernel that zero_and_overlap launches calls this before it touches the totals.
__device__ __forceinline__ void await_zeroed_totals()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

inline bool knob_overlap = true;

// The kernel may start as soon as the zeroing has, by which time all earlier work on the stream is done. Graphs can
// capture that from CUDA 12.3 on.
template <class... Parameters, class... Arguments>
cudaError_t zero_and_overlap(void (*kernel)(Parameters...), const count_job *job, const count_plan &shape,
                             Arguments... arguments)
{
    if (job->accumulate || job->device.compute_capability < 90 || CUDART_VERSION < 12030 || !knob_overlap) {
        RETURN_IF_ERROR(zero_totals(job));
        return launch_kernel(kernel, job, shape, arguments...);
    }
    cudaLaunchAttribute overlap = {cudaLaunchAttributeProgrammaticStreamSerialization};
    overlap.val.programmaticStreamSerializationAllowed = 1;
    RETURN_IF_ERROR(launch_kernel(zero_early<>, job, zeroing_shape(job, totals_bytes(job)), job->totals,
                                  totals_bytes(job) / sizeof(uint32_t)));
    return launch_with(&overlap, kernel, job, shape, arguments...);
}
