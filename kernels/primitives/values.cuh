// Adding one to a word of any type, and reading its count. A vector gains one in every lane.
#pragma once

#include <type_traits>

#include <cuda_fp16.h>

#define HAS_VECTOR_ATOMICS (CUDART_VERSION >= 12010)

template <class Value>
constexpr bool is_float_vector = std::is_same_v<Value, float4>;

template <class Value>
__device__ __forceinline__ Value add_one(Value *word)
{
    return atomicAdd(word, Value(1.0f));
}

__device__ __forceinline__ __half2 add_one(__half2 *word)
{
    return atomicAdd(word, __float2half2_rn(1));
}

__device__ __forceinline__ float4 add_one(float4 *word)
{
#if HAS_VECTOR_ATOMICS && __CUDA_ARCH__ >= 900
    return atomicAdd(word, float4{1, 1, 1, 1});
#else
    return *word; // never launched
#endif
}

template <class Value>
double count_in(Value word)
{
    return double(word);
}

inline double count_in(__half word)
{
    return __half2float(word);
}

inline double count_in(__half2 word)
{
    return (count_in(word.x) + count_in(word.y)) / 2;
}

inline double count_in(float4 word)
{
    return (double(word.x) + word.y + word.z + word.w) / 4;
}
