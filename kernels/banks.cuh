// Finding a counter's place in shared memory, in few instructions and away from the other lanes' banks.
#pragma once

#include "block.cuh"

// number * factor + addend, rounded toward zero. Read as a float, an integer below 2^23 is a denormal, and a GPU does
// floats at twice the speed of integers, in units that counting leaves idle. The top bit is a sign, so a result below
// zero comes out huge; one from a larger number is no less than that from 2^23. In PTX, as -ftz would lose denormals.
__device__ __forceinline__ uint32_t scale_small(uint32_t number, float factor, uint32_t addend = 0)
{
    float result;
    asm("fma.rz.f32 %0, %1, %2, %3;"
        : "=f"(result)
        : "f"(__uint_as_float(number)), "f"(factor), "f"(__uint_as_float(addend)));
    return __float_as_uint(result);
}

// -number, as an addend of scale_small.
__device__ __forceinline__ uint32_t minus_small(uint32_t number)
{
    return number | 1u << 31;
}

// Shuffles each row of 32 words in a way of its own, by the golden ratio, so that keys with a common stride do not
// crowd one bank. Applied twice it gives the index back.
__device__ __forceinline__ uint32_t spread_over_banks(uint32_t index)
{
    return index ^ (scale_small(scale_small(index, 1.0f / WARP), 0.618034f * WARP) & (WARP - 1));
}

// &words[spread_over_banks(index)], for words at this shared_address.
__device__ __forceinline__ uint32_t *spread_word(uint32_t words, uint32_t index)
{
    return shared_pointer<uint32_t>(scale_small(spread_over_banks(index), sizeof(uint32_t), words));
}
