// Steps that all the lanes of a warp take together.
#pragma once

#include "threads.cuh"

namespace countbench
{

// thread_rank() / WARP, in a form that the compiler knows to be the same for all lanes. What follows from it can then
// be in the warp's own registers, so long as every branch that splits the warp visibly ends, if need be in __syncwarp.
__device__ __forceinline__ u32 warp_rank()
{
    return __shfl_sync(ALL_LANES, thread_rank() / WARP, 0);
}

// In this and the next three, every lane gets the result. From sm_80 on, one instruction reduces 32-bit integers.
template <class Value, class Join>
__device__ __forceinline__ Value warp_reduce(Value value, Join join)
{
    for (u32 distance = WARP / 2; distance; distance /= 2)
        value = join(value, __shfl_xor_sync(ALL_LANES, value, distance));
    return value;
}

template <class Value>
__device__ __forceinline__ Value warp_sum(Value value)
{
#if __CUDA_ARCH__ >= 800
    if constexpr (sizeof value == sizeof(u32) && Value(1) / 2 == 0)
        return __reduce_add_sync(ALL_LANES, value);
    else
#endif
        return warp_reduce(value, [](Value a, Value b) { return a + b; });
}

__device__ __forceinline__ u32 warp_or(u32 bits)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(ALL_LANES, bits);
#else
    return warp_reduce(bits, [](u32 a, u32 b) { return a | b; });
#endif
}

__device__ __forceinline__ u32 warp_max(u32 value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(ALL_LANES, value);
#else
    return warp_reduce(value, [](u32 a, u32 b) { return max(a, b); });
#endif
}

// The sum over this lane and those below it.
__device__ __forceinline__ u32 warp_running_sum(u32 value)
{
#pragma unroll
    for (u32 distance = 1; distance < WARP; distance *= 2) {
        u32 below = __shfl_up_sync(ALL_LANES, value, distance);
        value += lane_rank() >= distance ? below : 0;
    }
    return value;
}

// Lanes that hold one value would take turns at an atomic, so one that repeats the lane below it can often stay away.
__device__ __forceinline__ bool repeats_neighbour(u32 value)
{
    return __shfl_up_sync(ALL_LANES, value, 1) == value && lane_rank();
}

} // namespace countbench
