// Steps that a block takes together. It may have any shape; the sums need it to be whole warps.
#pragma once

#include "countbench/warp.cuh"
#include "launch.cuh"

using countbench::block_size, countbench::lane_rank, countbench::thread_rank;
using countbench::warp_max, countbench::warp_or, countbench::warp_rank, countbench::warp_running_sum,
    countbench::warp_sum;

// Lane i of every warp gets warp i's value, or 0. `of_warp` is 32 values in shared memory.
template <class Value>
__device__ __forceinline__ Value tell_block(Value *of_warp, Value value)
{
    uint32_t lane = lane_rank();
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

// The sum over the threads before this one, and over all. There must be a barrier between two calls.
__device__ __forceinline__ uint32_t block_sum_before(uint32_t value, uint32_t *all = nullptr)
{
    __shared__ uint32_t of_warp[WARP];
    uint32_t running = warp_running_sum(value), sums = tell_block(of_warp, __shfl_sync(ALL_LANES, running, WARP - 1));
    if (all)
        *all = warp_sum(sums);
    return running - value + warp_sum(lane_rank() < thread_rank() / WARP ? sums : 0);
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

// Zeroes shared memory that is aligned to 16 bytes, and passes a barrier.
__device__ __forceinline__ uint32_t *zero_shared(uint32_t *shared, uint32_t words)
{
    for (uint32_t i = thread_rank(); i < words / 4; i += block_size())
        reinterpret_cast<uint4 *>(shared)[i] = {};
#pragma unroll 1
    for (uint32_t i = words / 4 * 4 + thread_rank(); i < words; i += block_size())
        shared[i] = 0;
    __syncthreads();
    return shared;
}

// Takes the start of the block's dynamic shared memory, so it is for a kernel that has no other use for that.
__device__ __forceinline__ uint32_t *zeroed_shared_words(uint32_t words)
{
    return zero_shared(shared_words(), words);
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

// The plan of a strategy that keeps one 32-bit copy of the counters in each block's shared memory.
inline const char *plan_shared_copy(const count_job *job, count_plan *plan)
{
    plan->shared_bytes = job->counters * sizeof(uint32_t);
    if (plan->shared_bytes > job->device.shared_bytes_per_block)
        return "the counters do not fit in shared memory";
    plan_shape(job, plan);
    return unless_block_wraps(job, plan->blocks);
}
