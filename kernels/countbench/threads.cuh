// Where a thread is, in a block or a grid of any shape.
//
// Like all of this folder, it is C++17 and includes no standard header, so that NVRTC needs none.
#pragma once

namespace countbench
{

using u32 = unsigned;
using u64 = unsigned long long; // the spelling that atomicAdd takes

constexpr u32 WARP = 32, ALL_LANES = 0xFFFFFFFFu, BLOCK_MAX = 1024;

// A key that names no counter.
constexpr u32 NO_KEY = 0xFFFFFFFFu;

// 2^32 over the golden ratio. Its multiples spread evenly over the 32-bit numbers.
constexpr u32 GOLDEN = 0x9E3779B1u;

__host__ __device__ constexpr u64 divide_up(u64 amount, u64 unit)
{
    return (amount + unit - 1) / unit;
}

__host__ __device__ constexpr u64 round_up(u64 amount, u64 unit)
{
    return divide_up(amount, unit) * unit;
}

// Warps are made of consecutive ranks.
__device__ __forceinline__ u32 thread_rank()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ u32 lane_rank()
{
    return thread_rank() % WARP;
}

__device__ __forceinline__ u32 block_size()
{
    return blockDim.x * blockDim.y * blockDim.z;
}

__device__ __forceinline__ u32 block_rank()
{
    return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

// At the start of a kernel whose blocks and grid have one dimension. The ranks then cost no instruction or register.
__device__ __forceinline__ void assume_one_dimension()
{
    __builtin_assume(threadIdx.y == 0), __builtin_assume(threadIdx.z == 0);
    __builtin_assume(blockDim.y == 1), __builtin_assume(blockDim.z == 1);
    __builtin_assume(blockIdx.y == 0), __builtin_assume(blockIdx.z == 0);
    __builtin_assume(gridDim.y == 1), __builtin_assume(gridDim.z == 1);
}

} // namespace countbench
