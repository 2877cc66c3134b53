// Where a thread is running. The PTX ISA lets %smid and %warpid change under preemption and does not promise that
// two live warps differ in them, so they say where to count, never who owns a counter.
#pragma once

#include <stdint.h>

#define SPECIAL_REGISTER(name)                                                                                         \
    __device__ __forceinline__ uint32_t read_##name()                                                                  \
    {                                                                                                                  \
        uint32_t value;                                                                                                \
        asm volatile("mov.u32 %0, %%" #name ";" : "=r"(value));                                                        \
        return value;                                                                                                  \
    }

SPECIAL_REGISTER(smid)
SPECIAL_REGISTER(nsmid)
SPECIAL_REGISTER(warpid)
SPECIAL_REGISTER(laneid)

// For sm_90, CUDA 12.0's assembler yields the whole word of which %nwarpid is one field. No card that CUDA 12 knows has
// more than 64.
__device__ __forceinline__ uint32_t read_nwarpid()
{
    uint32_t value;
    asm volatile("mov.u32 %0, %%nwarpid;" : "=r"(value));
    return __CUDACC_VER_MAJOR__ == 12 ? min(value, 64u) : value;
}

__device__ __forceinline__ uint32_t warp_slot()
{
    return read_smid() * read_nwarpid() + read_warpid();
}

__device__ __forceinline__ uint32_t thread_slot()
{
    return warp_slot() * 32 + read_laneid();
}
