/* What the CUDA runtime says about a GPU and its driver. */
#include "cuda_count.h"
#include "cuda_identity.h"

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

static bool has_machine_code(const struct cudaDeviceProp *properties)
{
    for (int minor = properties->minor; minor >= 0; minor--)
        if (strstr(embedded_kernel_flags, text_f("code=sm_%d%d", properties->major, minor).text))
            return true;
    return false;
}

/* The driver can compile PTX for its own architecture and any later one. */
static bool has_any_code(const struct cudaDeviceProp *properties)
{
    for (int arch = 10 * properties->major + properties->minor; arch >= 50; arch--)
        if (strstr(embedded_kernel_flags, text_f("arch=compute_%d", arch).text))
            return true;
    return false;
}

static struct label version_text(int version)
{
    return text_f("%d.%d", version / 1000, version % 1000 / 10);
}

enum status cuda_count_gpus(int *count)
{
    int api_version;
    CUDA_TRY(cudaDriverGetVersion(&api_version));
    if (api_version && api_version / 1000 < CUDART_VERSION / 1000)
        return FAIL(
            STATUS_MACHINE,
            "it supports CUDA %s, and this program was built with %s; build it with an older toolkit (CUDA_HOME)",
            version_text(api_version).text, version_text(CUDART_VERSION).text);
    CUDA_TRY(cudaGetDeviceCount(count));
    return STATUS_OK;
}

enum status cuda_describe(int index, struct device_facts *facts)
{
    int count, api_version, sm_clock_khz, memory_clock_khz, watchdog;
    struct cudaDeviceProp properties;
    TRY(cuda_count_gpus(&count));
    CUDA_TRY(cudaDriverGetVersion(&api_version));
    if (index >= count)
        return FAIL(STATUS_MACHINE, "it sees %d GPU%s, numbered from 0", count, count == 1 ? "" : "s");
    CUDA_TRY(cudaGetDeviceProperties(&properties, index));
    if (!has_any_code(&properties))
        return FAIL(STATUS_MACHINE,
                    "this build has no code for the %s (sm_%d%d); choose another card with --device, or for sm_70 and "
                    "newer set CUDA_ARCH and build again",
                    properties.name, properties.major, properties.minor);
    CUDA_TRY(cudaDeviceGetAttribute(&sm_clock_khz, cudaDevAttrClockRate, index));
    CUDA_TRY(cudaDeviceGetAttribute(&memory_clock_khz, cudaDevAttrMemoryClockRate, index));
    CUDA_TRY(cudaDeviceGetAttribute(&watchdog, cudaDevAttrKernelExecTimeout, index));

    struct label uuid = cuda_identity(index, &properties);
    facts->memory_bytes = properties.totalGlobalMem;
    device_fact(facts, "gpu", "%s", properties.name);
    device_fact(facts, "gpu_uuid", "%s", uuid.text);
    cuda_describe_with_nvml(uuid.text, facts);
    device_fact(facts, "driver_version", "%s", libcuda_version(device_fact_value(facts, "kernel_driver_version")).text);
    device_fact(facts, "driver_cuda_version", "%s", version_text(api_version).text);
    device_fact(facts, "toolkit_version", "%s", version_text(CUDART_VERSION).text);
    device_fact(facts, "compute_capability", "%d.%d", properties.major, properties.minor);
    device_fact(facts, "code", has_machine_code(&properties) ? "machine code" : "JIT");
    device_fact(facts, "sm_count", "%d", properties.multiProcessorCount);
    device_fact(facts, "memory_bytes", "%zu", properties.totalGlobalMem);
    device_fact(facts, "l2_bytes", "%d", properties.l2CacheSize);
    device_fact(facts, "shared_bytes_per_block", "%zu", properties.sharedMemPerBlockOptin);
    device_fact(facts, "max_sm_clock_mhz", "%d", sm_clock_khz / 1000);
    device_fact(facts, "memory_clock_mhz", "%d", memory_clock_khz / 1000);
    device_fact(facts, "ecc", properties.ECCEnabled ? "on" : "off");
    device_fact(facts, "watchdog", watchdog ? "on" : "off");
    return STATUS_OK;
}
