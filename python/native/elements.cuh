// Reading and writing arrays whose type is known only at run time, and queueing the kernels that do.
#pragma once

#include "arrays.h"

#include "kernels/launch.cuh"
#include "lib/internal.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

constexpr uint32_t BLOCK = 512, BLOCKS_MAX = 1024, EACH_THREAD = 8;

// CUDA's 16-bit floats convert to too many types for generic code. These are made from a double, and read as a float.
struct float16 {
    __half bits;
    float16() = default;
    __device__ explicit float16(double value) : bits(__double2half(value)) {}
    __host__ __device__ operator float() const { return __half2float(bits); }
};

struct bfloat16 {
    __nv_bfloat16 bits;
    bfloat16() = default;
    __device__ explicit bfloat16(double value) : bits(__double2bfloat16(value)) {}
    __host__ __device__ operator float() const { return __bfloat162float(bits); }
};

#pragma nv_exec_check_disable // the body may be for either side
template <class Body>
__host__ __device__ static auto with_elements(array elements, Body body)
{
    switch (elements.type) {
    case BOOL:
        return body(static_cast<bool *>(elements.data));
    case U8:
        return body(static_cast<uint8_t *>(elements.data));
    case I8:
        return body(static_cast<int8_t *>(elements.data));
    case U16:
        return body(static_cast<uint16_t *>(elements.data));
    case I16:
        return body(static_cast<int16_t *>(elements.data));
    case U32:
        return body(static_cast<uint32_t *>(elements.data));
    case I32:
        return body(static_cast<int32_t *>(elements.data));
    case U64:
        return body(static_cast<uint64_t *>(elements.data));
    case I64:
        return body(static_cast<int64_t *>(elements.data));
    case F16:
        return body(static_cast<float16 *>(elements.data));
    case BF16:
        return body(static_cast<bfloat16 *>(elements.data));
    case F32:
        return body(static_cast<float *>(elements.data));
    default:
        return body(static_cast<double *>(elements.data));
    }
}

template <class T>
__device__ static T element_at(array elements, uint64_t i)
{
    return with_elements(elements, [i](auto *data) { return T(data[i]); });
}

inline uint32_t blocks_for(uint64_t elements, uint32_t each_thread = EACH_THREAD)
{
    return std::clamp<uint64_t>(divide_up(elements, BLOCK * each_thread), 1, BLOCKS_MAX);
}

inline const char *text_of(cudaError_t error)
{
    return library_cuda_result("use the GPU", error) ? countbench_message() : nullptr;
}

template <class... Parameters, class... Arguments>
static const char *queue(void (*kernel)(Parameters...), uint32_t blocks, void *stream, Arguments... arguments)
{
    cudaLaunchConfig_t configuration = {blocks, BLOCK, 0, static_cast<cudaStream_t>(stream)};
    return text_of(cudaLaunchKernelEx(&configuration, kernel, arguments...));
}
