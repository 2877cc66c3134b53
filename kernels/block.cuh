// Steps that a warp or a block takes together. A block may have any shape; the sums need it to be whole warps.
#pragma once

#include "launch.cuh"

// thread_rank() / WARP, in a form that the compiler knows to be the same for all lanes. What follows from it can then
// be in the warp's own registers, so long as every branch that splits the warp visibly ends, if need be in __syncwarp.
__device__ __forceinline__ uint32_t warp_rank()
{
    return __shfl_sync(ALL_LANES, thread_rank() / WARP, 0);
}

// Every lane gets the sum.
template <class Value>
__device__ __forceinline__ Value warp_sum(Value value)
{
#if __CUDA_ARCH__ >= 800
    if constexpr (sizeof value == sizeof(uint32_t))
        value = __reduce_add_sync(ALL_LANES, value);
    else
#endif
        for (uint32_t distance = WARP / 2; distance; distance /= 2)
            value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

// Lane i of every warp gets warp i's value, or 0. `of_warp` is 32 values in shared memory.
template <class Value>
__device__ __forceinline__ Value tell_block(Value *of_warp, Value value)
{
    uint32_t lane = thread_rank() % WARP;
    if (lane == 0)
        of_warp[thread_rank() / WARP] = value;
    __syncthreads();
    return lane < block_size() / WARP ? of_warp[lane] : Value(0);
}

// Every thread gets the sum. There must be a barrier between two calls that have the same USE.
template <int USE = 0, class Value>
__device__ __forceinline__ Value block_sum(Value value)
{
    __shared__ Value of_warp[WARP];
    return warp_sum(tell_block(of_warp, warp_sum(value)));
}

// Every lane gets the bits of all.
__device__ __forceinline__ uint32_t warp_or(uint32_t bits)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(ALL_LANES, bits);
#else
    for (uint32_t distance = WARP / 2; distance; distance /= 2)
        bits |= __shfl_xor_sync(ALL_LANES, bits, distance);
    return bits;
#endif
}

// Every lane gets the largest.
__device__ __forceinline__ uint32_t warp_max(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(ALL_LANES, value);
#else
    for (uint32_t distance = WARP / 2; distance; distance /= 2)
        value = max(value, __shfl_xor_sync(ALL_LANES, value, distance));
    return value;
#endif
}

// The sum over this lane and those below it.
__device__ __forceinline__ uint32_t warp_running_sum(uint32_t value)
{
#pragma unroll
    for (uint32_t distance = 1; distance < WARP; distance *= 2) {
        uint32_t below = __shfl_up_sync(ALL_LANES, value, distance);
        value += thread_rank() % WARP >= distance ? below : 0;
    }
    return value;
}

// The sum over the threads before this one, and over all. There must be a barrier between two calls.
__device__ __forceinline__ uint32_t block_sum_before(uint32_t value, uint32_t *all = nullptr)
{
    __shared__ uint32_t of_warp[WARP];
    uint32_t lane = thread_rank() % WARP, warp = thread_rank() / WARP, running = warp_running_sum(value);
    if (lane == WARP - 1)
        of_warp[warp] = running;
    __syncthreads();
    if (all)
        *all = warp_sum(lane < block_size() / WARP ? of_warp[lane] : 0);
    return running - value + warp_sum(lane < warp ? of_warp[lane] : 0);
}

// An address in shared memory as a number, and back: whole addresses save the add of a base.
__device__ __forceinline__ uint32_t shared_address(const void *pointer)
{
    return __cvta_generic_to_shared(pointer);
}

template <class Element>
__device__ __forceinline__ Element *shared_pointer(uint32_t address)
{
    return static_cast<Element *>(__cvta_shared_to_generic(address));
}

// The block's dynamic shared memory.
__device__ __forceinline__ uint32_t *shared_words()
{
    extern __shared__ uint4 dynamic_shared[];
    return reinterpret_cast<uint32_t *>(dynamic_shared);
}

template <class Element>
__device__ __forceinline__ Element *shared_at(uint32_t offset_bytes)
{
    return reinterpret_cast<Element *>(reinterpret_cast<char *>(shared_words()) + offset_bytes);
}

// Dynamic shared memory with the first `words` zeroed and ready for use.
__device__ __forceinline__ uint32_t *zeroed_shared_words(uint32_t words)
{
    uint32_t *shared = shared_words();
    for (uint32_t i = thread_rank(); i < words / 4; i += block_size())
        reinterpret_cast<uint4 *>(shared)[i] = {};
    for (uint32_t i = words / 4 * 4 + thread_rank(); i < words; i += block_size())
        shared[i] = 0;
    __syncthreads();
    return shared;
}

// Waits for the block to finish counting, then adds its counts to the totals.
template <class Counter>
__device__ __forceinline__ void merge_block(const uint32_t *counts, uint32_t counters, Counter *totals)
{
    __syncthreads();
    for (uint32_t i = thread_rank(); i < counters; i += block_size())
        if (uint32_t count = counts[i])
            atomicAdd(&totals[i], Counter(count));
}

// The totals of a range of keys, of either width: for a kernel that adds too seldom to be worth compiling twice.
struct ranged_totals {
    void *totals;
    uint32_t first, size;
    bool wide;

    // The keys from `first` on, and at most `most` of them.
    explicit ranged_totals(const count_job *job, uint32_t first = 0, uint32_t most = COUNTERS_MAX)
        : totals(job->totals), first(first), size(std::min(most, job->counters - first)),
          wide(job->counter_type == COUNTER_U64)
    {
    }
    __device__ ranged_totals part(uint32_t offset, uint32_t most) const
    {
        ranged_totals part = *this;
        part.first += offset;
        part.size = min(most, size - min(offset, size));
        return part;
    }
    __device__ bool holds(uint32_t key) const { return key - first < size; }
    __device__ void add(uint32_t key, u64 count) const
    {
        __builtin_assume(__isGlobal(totals));
        if (holds(key) && wide)
            atomicAdd(static_cast<u64 *>(totals) + key, count);
        else if (holds(key))
            atomicAdd(static_cast<uint32_t *>(totals) + key, uint32_t(count));
    }
    __device__ void store(uint32_t key, uint32_t count) const
    {
        if (holds(key) && wide)
            static_cast<u64 *>(totals)[key] = count;
        else if (holds(key))
            static_cast<uint32_t *>(totals)[key] = count;
    }
};

// The plan of a strategy that keeps one 32-bit copy of the counters in each block's shared memory.
inline const char *plan_shared_copy(const count_job *job, count_plan *plan)
{
    plan->shared_bytes = job->counters * sizeof(uint32_t);
    if (plan->shared_bytes > job->device.shared_bytes_per_block)
        return "the counters do not fit in shared memory";
    plan_shape(job, plan);
    return unless_block_wraps(job, plan->blocks);
}
