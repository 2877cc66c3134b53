// Reading and writing arrays whose type is known only at run time, and queueing the kernels that do.
#pragma once

#include "internal.h"

#include "kernels/launch.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

// A thread loads this many elements before it uses any, which keeps memory busy.
constexpr uint32_t BLOCK = 512, EACH_THREAD = 8;

// Calls body(data) with the elements' own type.
template <class Body>
__device__ static auto with_elements(const elements &of, Body body)
{
#define CASE(type, name, element, kind)                                                                                \
    case type:                                                                                                         \
        return body(static_cast<element *>(of.data));
    switch (of.type) {
        KEY_TYPE_TABLE(CASE)
    }
#undef CASE
    __builtin_unreachable();
}

// An element as a number that C++ can work with.
template <class T>
__device__ static auto number(T element)
{
    if constexpr (std::is_same_v<T, f16_bits>)
        return __half2float(__ushort_as_half(element.bits));
    else if constexpr (std::is_same_v<T, bf16_bits>)
        return __bfloat162float(__ushort_as_bfloat16(element.bits));
    else
        return element;
}

template <class T, class Number>
__device__ static T element_from(Number value)
{
    if constexpr (std::is_same_v<T, f16_bits>)
        return {__half_as_ushort(__double2half(double(value)))};
    else if constexpr (std::is_same_v<T, bf16_bits>)
        return {__bfloat16_as_ushort(__double2bfloat16(double(value)))};
    else
        return T(value);
}

inline uint32_t blocks_for(uint64_t count, uint32_t each_thread)
{
    return std::clamp<uint64_t>(divide_up(count, BLOCK * each_thread), 1, 1024);
}

template <class... Parameters, class... Arguments>
static cudaError_t queue(void (*kernel)(Parameters...), dim3 blocks, void *stream, Arguments... arguments)
{
    cudaLaunchConfig_t configuration = {blocks, BLOCK, 0, static_cast<cudaStream_t>(stream)};
    return cudaLaunchKernelEx(&configuration, kernel, arguments...);
}
