// Zeroing the totals while the kernel that counts into them is already under way (sm_90 and newer).
#pragma once

#include "../launch.cuh"

namespace countbench
{

// Every thread of a kernel that launch_overlapping starts calls this before it touches what the kernel before it wrote.
__device__ __forceinline__ void await_earlier_kernel()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

__device__ __forceinline__ void let_next_kernel_start()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Only a kernel that was compiled for sm_90 or newer waits in await_earlier_kernel, and a plug-in's may be older than
// the program that describes the device. Graphs can capture an overlap from CUDA 12.3 on.
template <class Kernel>
bool can_overlap(Kernel *kernel, const count_job *job)
{
    int driver = 0;
    cudaDriverGetVersion(&driver);
    return job->device.compute_capability >= 90 && std::min(driver, CUDART_VERSION) >= 12030 &&
           compiled_for(kernel) >= 90;
}

inline cudaLaunchAttribute overlap_if(bool wanted)
{
    cudaLaunchAttribute overlap = {cudaLaunchAttributeProgrammaticStreamSerialization};
    overlap.val.programmaticStreamSerializationAllowed = 1;
    return wanted ? overlap : cudaLaunchAttribute{};
}

// The host queues an overlap in a fifth less time than an ordinary launch, so a busy one lets even the first kernel of
// a count overlap the caller's work.
template <class Kernel>
cudaLaunchAttribute overlap_of_first(Kernel *kernel, const count_job *job)
{
    return overlap_if(job->host_bound && can_overlap(kernel, job));
}

// Such a kernel starts with this.
__device__ __forceinline__ void start_first_kernel(bool overlaps)
{
    assume_one_dimension();
    if (overlaps)
        await_earlier_kernel();
    let_next_kernel_start();
}

// launch_kernel, but the kernel may start before the one before it ends. That one must be ours, so that all the
// caller's earlier work is done.
template <class... Parameters, class... Arguments>
cudaError_t launch_overlapping(void (*kernel)(Parameters...), const count_job *job, const count_plan &shape,
                               Arguments... arguments)
{
    return launch_with({overlap_if(can_overlap(kernel, job))}, kernel, job, shape, arguments...);
}

// Any alignment of 4 bytes. Backwards, so that what L2 still holds of a large array is the part needed first.
__device__ inline void zero_words(void *memory, size_t words, team zeroers = whole_grid())
{
    uint32_t *start = static_cast<uint32_t *>(memory), rank = zeroers.rank;
    size_t head = min(words, (0 - reinterpret_cast<uintptr_t>(start)) % sizeof(uint4) / sizeof *start);
    for (size_t quads = (words - head) / 4, i = rank; i < quads; i += zeroers.size)
        reinterpret_cast<uint4 *>(start + head)[quads - 1 - i] = {};
    if (rank < head)
        start[rank] = 0;
    if (rank < (words - head) % 4)
        start[words - 1 - rank] = 0;
}

// What a count starts with at zero: the totals, unless it adds to them, and the start of the scratch.
struct zeroing {
    void *totals, *scratch;
    size_t total_words, scratch_words;

    zeroing(const count_job *job, size_t scratch_bytes)
        : totals(job->totals), scratch(job->scratch),
          total_words(job->accumulate ? 0 : totals_bytes(job) / sizeof(uint32_t)),
          scratch_words(scratch_bytes / sizeof(uint32_t))
    {
    }
    __device__ void run(team zeroers) const
    {
        zero_words(totals, total_words, zeroers);
        zero_words(scratch, scratch_words, zeroers);
    }
};

template <int = 0>
__global__ void zero_early(zeroing zeroed, bool overlaps)
{
    start_first_kernel(overlaps);
    zeroed.run(whole_grid());
}

// As a kernel that the next may overlap.
inline cudaError_t launch_zeroing(const count_job *job, size_t scratch_bytes = 0)
{
    zeroing zeroed(job, scratch_bytes);
    uint64_t blocks = divide_up(zeroed.total_words + zeroed.scratch_words, 256 * 16);
    count_plan shape = {uint32_t(std::clamp<uint64_t>(blocks, 1, 4 * job->device.sm_count)), 256};
    return launch_with({overlap_of_first(zero_early<>, job)}, zero_early<>, job, shape, zeroed, job->host_bound);
}

// Beside a large zeroing, small blocks would pile up on the first SMs to have room. A memset of up to 4 KiB takes the
// host a quarter of the time of a launch, and a larger one as long.
template <class... Parameters, class... Arguments>
cudaError_t zero_and_overlap(void (*kernel)(Parameters...), const count_job *job, const count_plan &shape,
                             Arguments... arguments)
{
    size_t bytes = totals_bytes(job);
    bool by_memset = job->host_bound ? bytes <= 4096 || bytes > job->device.l2_bytes : bytes > 1 << 20;
    if (job->accumulate || by_memset || !can_overlap(kernel, job)) {
        RETURN_IF_ERROR(zero_totals(job));
        return launch_kernel(kernel, job, shape, arguments...);
    }
    RETURN_IF_ERROR(launch_zeroing(job));
    return launch_overlapping(kernel, job, shape, arguments...);
}

// Queues a route that has add_by on its own.
template <class Layout, class Source>
requires(quads_a_load<Source> == 1 && requires(Layout layout, Source source) {
    add_by(nullptr, layout, source);
}) int count_by(const count_job *job, const Layout &layout, Source source)
{
    RETURN_IF_ERROR(launch_zeroing(job, layout.zeroed_bytes));
    return add_by(job, layout, source);
}

} // namespace countbench
