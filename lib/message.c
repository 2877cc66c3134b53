/* Each thread's last failure. */
#include "internal.h"

#include <cuda_runtime_api.h>
#include <stdarg.h>
#include <stdio.h>

static _Thread_local char message[256];
static _Thread_local int cuda_error;

const char *countbench_message(void)
{
    return message;
}

int library_last_cuda_error(void)
{
    return cuda_error;
}

enum countbench_status library_refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    cuda_error = cudaErrorInvalidValue;
    return COUNTBENCH_INVALID;
}

enum countbench_status library_cuda_result(const char *doing, int error)
{
    if (error == cudaSuccess)
        return COUNTBENCH_OK;
    bool lacks_code = error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction;
    snprintf(message, sizeof message, "cannot %s: %s%s", doing, cudaGetErrorString((cudaError_t)error),
             lacks_code ? "; build the library with this GPU in CUDA_ARCH" : "");
    cuda_error = error;
    return COUNTBENCH_CUDA_ERROR;
}
