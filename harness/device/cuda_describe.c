/* What the CUDA runtime says about a GPU and its driver. */
#include "cuda_internal.h"

#include "harness/base/embedded.h"
#include "harness/base/text.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>

/* From the name of the file that is really loaded: under forward compatibility NVML gives the kernel module's. */
static struct label libcuda_version(const char *otherwise)
{
    char path[PATH_MAX];
    struct link_map *loaded;
    void *library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (library && dlinfo(library, RTLD_DI_LINKMAP, &loaded) == 0 && realpath(loaded->l_name, path)) {
        const char *suffix = strstr(basename(path), ".so.");
        if (suffix && strspn(suffix + strlen(".so."), "0123456789") >= 3)
            return text_f("%s", suffix + strlen(".so."));
    }
    return text_f("%s", otherwise);
}

static struct label uuid_text(const cudaUUID_t *uuid)
{
    struct label text = text_f("GPU");
    for (int i = 0; i < 16; i++)
        TEXT_APPEND(text.text, "%s%02x", i % 2 == 0 && i != 2 && i <= 10 ? "-" : "", (unsigned char)uuid->bytes[i]);
    return text;
}

static bool has_machine_code(const struct cudaDeviceProp *properties)
{
    for (int minor = properties->minor; minor >= 0; minor--)
        if (strstr(embedded_kernel_flags, text_f("code=sm_%d%d", properties->major, minor).text))
            return true;
    return false;
}

enum status cuda_describe(int index, struct device_facts *facts)
{
    int count, api_version, sm_clock_khz, memory_clock_khz;
    struct cudaDeviceProp properties;
    CUDA_TRY(cudaGetDeviceCount(&count));
    if (index >= count)
        return FAIL(STATUS_MACHINE, "it sees %d GPU%s, numbered from 0", count, count == 1 ? "" : "s");
    CUDA_TRY(cudaGetDeviceProperties(&properties, index));
    CUDA_TRY(cudaDriverGetVersion(&api_version));
    CUDA_TRY(cudaDeviceGetAttribute(&sm_clock_khz, cudaDevAttrClockRate, index));
    CUDA_TRY(cudaDeviceGetAttribute(&memory_clock_khz, cudaDevAttrMemoryClockRate, index));

    struct label uuid = uuid_text(&properties.uuid);
    facts->memory_bytes = properties.totalGlobalMem;
    device_fact(facts, "gpu", "%s", properties.name);
    device_fact(facts, "gpu_uuid", "%s", uuid.text);
    cuda_describe_with_nvml(uuid.text, facts);
    device_fact(facts, "driver_version", "%s", libcuda_version(device_fact_value(facts, "kernel_driver_version")).text);
    device_fact(facts, "driver_cuda_version", "%d.%d", api_version / 1000, api_version % 1000 / 10);
    device_fact(facts, "toolkit_version", "%d.%d", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    device_fact(facts, "compute_capability", "%d.%d", properties.major, properties.minor);
    device_fact(facts, "code", has_machine_code(&properties) ? "machine code" : "JIT");
    device_fact(facts, "sm_count", "%d", properties.multiProcessorCount);
    device_fact(facts, "l2_bytes", "%d", properties.l2CacheSize);
    device_fact(facts, "shared_bytes_per_block", "%zu", properties.sharedMemPerBlockOptin);
    device_fact(facts, "max_sm_clock_mhz", "%d", sm_clock_khz / 1000);
    device_fact(facts, "memory_clock_mhz", "%d", memory_clock_khz / 1000);
    device_fact(facts, "ecc", properties.ECCEnabled ? "on" : "off");
    return STATUS_OK;
}
