/* Each thread's last failure. */
#include "internal.h"

#include <cuda_runtime_api.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[384];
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

/* Machine code runs on any driver of the toolkit's major version, but PTX only on one that is as new as the toolkit. */
static void write_remedy(int error, char *text, size_t room)
{
    int driver = 0, major = CUDART_VERSION / 1000, minor = CUDART_VERSION % 1000 / 10;
    bool fails_on_ptx = error == cudaErrorUnsupportedPtxVersion;
    if (error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction) {
        snprintf(text, room, "; build the library with this GPU in CUDA_ARCH");
    } else if (error == cudaErrorInsufficientDriver || error == cudaErrorCallRequiresNewerDriver || fails_on_ptx) {
        if (cudaDriverGetVersion(&driver) || !driver)
            snprintf(text, room, "; no NVIDIA driver was found: install one for CUDA %d or newer", major);
        else
            snprintf(text, room,
                     "; the driver supports CUDA %d.%d, and the library was built with %d.%d: install a driver for "
                     "CUDA %d.%d or newer, or build the library with %s",
                     driver / 1000, driver % 1000 / 10, major, minor, major,
                     error == cudaErrorInsufficientDriver ? 0 : minor,
                     fails_on_ptx ? "this GPU in CUDA_ARCH" : "an older toolkit (CUDA_HOME)");
    }
}

enum countbench_status library_cuda_result(const char *doing, int error)
{
    if (error == cudaSuccess)
        return COUNTBENCH_OK;
    snprintf(message, sizeof message, "cannot %s: %s", doing, cudaGetErrorString((cudaError_t)error));
    size_t used = strlen(message);
    write_remedy(error, message + used, sizeof message - used);
    cuda_error = error;
    return COUNTBENCH_CUDA_ERROR;
}
