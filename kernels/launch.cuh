// Host-side helpers that every strategy uses: choosing a launch shape, and picking the template instance for a job.
#pragma once

#include "source.cuh"

#include <algorithm>

using countbench::BLOCK_MAX, countbench::divide_up, countbench::round_up;

#define RETURN_IF_ERROR(call)                                                                                          \
    do {                                                                                                               \
        if (cudaError_t error_ = static_cast<cudaError_t>(call))                                                       \
            return error_;                                                                                             \
    } while (0)

inline cudaStream_t stream_of(const count_job *job)
{
    return static_cast<cudaStream_t>(job->stream);
}

inline cudaError_t zero_totals(const count_job *job)
{
    return job->accumulate ? cudaSuccess : cudaMemsetAsync(job->totals, 0, totals_bytes(job), stream_of(job));
}

// Hands out arrays from the scratch, each aligned as by cudaMalloc. With no scratch, it only adds up their size.
struct scratch_carver {
    void *scratch;
    size_t bytes = 0;

    template <class Element>
    void take(Element *&array, size_t count)
    {
        array = reinterpret_cast<Element *>(uintptr_t(scratch) + bytes);
        bytes += round_up(count * sizeof(Element), 256);
    }
};

// Takes the shape that the job asks for. Otherwise: as many blocks as the card holds at once, given
// plan->shared_bytes, or fewer if the input is too small to feed them.
inline void plan_shape(const count_job *job, count_plan *plan, uint32_t block = BLOCK_MAX)
{
    plan->block = job->block ? job->block : block;
    if (job->threads) {
        plan->block = std::min<uint64_t>(plan->block, round_up(job->threads, WARP));
        plan->blocks = divide_up(job->threads, plan->block);
        return;
    }
    const size_t reserved_bytes = 1024; // what the driver keeps for each block
    uint32_t threads_per_sm = job->device.threads_per_sm;
    uint64_t room = job->device.shared_bytes_per_sm / (plan->shared_bytes + reserved_bytes);
    if (!job->block && block == BLOCK_MAX && threads_per_sm == 1536 && room >= 2)
        plan->block = threads_per_sm / 2; // one block of 1024 would leave a third of the SM idle
    uint64_t per_sm = std::min<uint64_t>(threads_per_sm / plan->block, room);
    plan->blocks = std::clamp<uint64_t>(divide_up(job->events, (job->simulated ? PARTICLE_EVENTS : 4) * plan->block), 1,
                                        std::max<uint64_t>(per_sm, 1) * job->device.sm_count);
}

// For a strategy whose blocks depend on each other.
inline const char *unless_shape_given(const count_job *job)
{
    return job->threads || job->block ? "chooses its own launch shape" : nullptr;
}

// For kernels that count in 32 bits inside a block, whatever the type of the totals.
inline const char *unless_block_wraps(const count_job *job, uint32_t blocks)
{
    bool wraps = job->events > UINT32_MAX && job->events / blocks > UINT32_MAX - PARTICLE_EVENTS * BLOCK_MAX;
    return wraps ? "a block's 32-bit count would wrap; launch more threads" : nullptr;
}

// Calls body(totals) with the type that the job names.
template <class Body>
int with_totals(const count_job *job, Body body)
{
    if (job->counter_type == COUNTER_U64)
        return body(static_cast<u64 *>(job->totals));
    return body(static_cast<uint32_t *>(job->totals));
}

// Calls body(source, totals), for a job of u32 keys.
template <class Body>
int with_job_types(const count_job *job, Body body)
{
    return with_totals(
        job, [&](auto *totals) { return with_u32_source(job, [&](auto source) { return body(source, totals); }); });
}

// The same for a strategy that takes simulated events too.
template <class Body>
int with_any_events(const count_job *job, Body body)
{
    if (!job->simulated)
        return with_job_types(job, body);
    return with_totals(job, [&](auto *totals) { return body(simulated_source{*job->generator, job->events}, totals); });
}

// The compute capability of the kernel's code on the current device, or 0. Asking takes as long as a launch, so each
// thread keeps the last answer for each type of kernel.
template <class Kernel>
int compiled_for(Kernel *kernel)
{
    static thread_local Kernel *known_kernel;
    static thread_local int known_device, capability;
    int device;
    cudaFuncAttributes attributes;
    if (cudaGetDevice(&device))
        return 0;
    if (kernel != known_kernel || device != known_device) {
        if (cudaFuncGetAttributes(&attributes, kernel))
            return 0;
        known_kernel = kernel, known_device = device, capability = attributes.ptxVersion;
    }
    return capability;
}

// Opts in to all the shared memory that the card has. The limit belongs to the kernel, so host threads that each set
// their own job's size would race.
template <class... Parameters>
cudaError_t allow_shared_memory(void (*kernel)(Parameters...), const count_job *job)
{
    cudaFuncAttributes attributes;
    RETURN_IF_ERROR(cudaFuncGetAttributes(&attributes, kernel));
    int bytes = int(job->device.shared_bytes_per_block - attributes.sharedSizeBytes);
    if (attributes.maxDynamicSharedSizeBytes == bytes)
        return cudaSuccess;
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
}

// launch_kernel with attributes, of which empty ones are ignored.
template <class... Parameters, class... Arguments>
cudaError_t launch_with(std::initializer_list<cudaLaunchAttribute> attributes, void (*kernel)(Parameters...),
                        const count_job *job, const count_plan &shape, Arguments... arguments)
{
    if (shape.shared_bytes > 32 * 1024)
        RETURN_IF_ERROR(allow_shared_memory(kernel, job));
    cudaLaunchConfig_t configuration = {shape.blocks, shape.block, shape.shared_bytes, stream_of(job)};
    configuration.attrs = const_cast<cudaLaunchAttribute *>(attributes.begin());
    configuration.numAttrs = attributes.size();
    return cudaLaunchKernelEx(&configuration, kernel, arguments...);
}

// kernel<<<blocks, block, shared_bytes, stream>>>(arguments...). It returns its own error, and leaves an earlier one of
// the caller's for cudaGetLastError.
template <class... Parameters, class... Arguments>
cudaError_t launch_kernel(void (*kernel)(Parameters...), const count_job *job, const count_plan &shape,
                          Arguments... arguments)
{
    return launch_with({}, kernel, job, shape, arguments...);
}

// For a descriptor: PLAN, for the jobs that make sense and that the descriptor SELF takes. A plug-in may leave SELF
// out, since its only caller is the benchmark, which asks strategy_refusal itself.
template <auto PLAN, const strategy *SELF = nullptr>
const char *checked(const count_job *job, count_plan *plan)
{
    const char *obstacle = job_refusal(SELF, job);
    obstacle = obstacle ? obstacle : PLAN(job, plan);
    bool too_large = !obstacle && job->shared_limit && plan->shared_bytes > job->shared_limit;
    return too_large ? "needs more shared memory than the block can spare" : obstacle;
}

// The whole of a one-kernel strategy: zero the totals, then kernel(source, counters, totals).
// pick(source, totals) returns the kernel's instance for those types.
template <class Source, class Pick>
int zero_and_count(const count_job *job, const count_plan *plan, Source source, Pick pick)
{
    RETURN_IF_ERROR(zero_totals(job));
    return with_totals(job, [&](auto *totals) {
        return launch_kernel(pick(source, totals), job, *plan, source, job->counters, totals);
    });
}

// The same with the source of a job of u32 keys.
template <class Pick>
int zero_and_count(const count_job *job, const count_plan *plan, Pick pick)
{
    return with_u32_source(job, [&](auto source) { return zero_and_count(job, plan, source, pick); });
}

// The `pick` for a kernel declared as template <class Source, class Counter>.
#define INSTANCE_OF(kernel)                                                                                            \
    [](auto source, auto *totals) { return kernel<decltype(source), std::remove_pointer_t<decltype(totals)>>; }

// The plan of a strategy that needs no memory of its own. Small blocks spread a small input over more SMs.
inline const char *plan_without_memory(const count_job *job, count_plan *plan)
{
    plan_shape(job, plan, 256);
    return nullptr;
}
