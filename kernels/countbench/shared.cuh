// Finding a counter's place in shared memory, in few instructions and away from the other lanes' banks.
#pragma once

#include "threads.cuh"

namespace countbench
{

// An address in shared memory as a number, and back: whole addresses save the add of a base.
__device__ __forceinline__ u32 shared_address(const void *pointer)
{
    return u32(__cvta_generic_to_shared(pointer));
}

template <class Element = u32>
__device__ __forceinline__ Element *shared_pointer(u32 address)
{
    return static_cast<Element *>(__cvta_shared_to_generic(address));
}

// Reads a word of shared memory that other threads may be changing with atomics.
__device__ __forceinline__ u32 peek(const u32 *word)
{
    u32 seen;
    asm volatile("ld.relaxed.cta.shared.u32 %0, [%1];" : "=r"(seen) : "r"(shared_address(word)) : "memory");
    return seen;
}

// number * factor + addend, rounded toward zero. Read as a float, an integer below 2^23 is a denormal, and a GPU does
// floats at twice the speed of integers, in units that counting leaves idle. The top bit is a sign, so a result below
// zero comes out huge; one from a larger number is no less than that from 2^23. In PTX, as -ftz would lose denormals.
__device__ __forceinline__ u32 scale_small(u32 number, float factor, u32 addend = 0)
{
    float result;
    asm("fma.rz.f32 %0, %1, %2, %3;"
        : "=f"(result)
        : "f"(__uint_as_float(number)), "f"(factor), "f"(__uint_as_float(addend)));
    return __float_as_uint(result);
}

// -number, as an addend of scale_small.
__device__ __forceinline__ u32 minus_small(u32 number)
{
    return number | 1u << 31;
}

// Shuffles each line of 32 words in a way of its own, by the golden ratio, so that keys with a common stride do not
// crowd one bank. Applied twice it gives the index back.
__device__ __forceinline__ u32 spread_over_banks(u32 index)
{
    return index ^ (scale_small(scale_small(index, 1.0f / WARP), 0.618034f * WARP) & (WARP - 1));
}

// Where a table keeps word `index`.
enum class placing {
    IN_ORDER,
    SPREAD,
    SPREAD_OUTSIDE_CLUSTERS // a little faster, but in a cluster a block's addresses are too large for scale_small
};

template <placing PLACING>
__device__ __forceinline__ u32 *word_at(u32 *words, u32 index)
{
    if constexpr (PLACING == placing::SPREAD_OUTSIDE_CLUSTERS)
        return shared_pointer(scale_small(spread_over_banks(index), sizeof(u32), shared_address(words)));
    else
        return words + (PLACING == placing::SPREAD ? spread_over_banks(index) : index);
}

} // namespace countbench
