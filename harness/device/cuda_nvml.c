/* NVML is loaded at run time, since linking it stops a program from starting where there is no driver. It is declared
 * here because some toolkits lack nvml.h. */
#include "cuda_internal.h"

#include <dlfcn.h>
#include <string.h>

enum { NVML_SUCCESS = 0, NVML_ERROR_INSUFFICIENT_SIZE = 7, NVML_CLOCK_SM = 1 };

/* Calls the NVML function `name` of the given parameter types; -1 if there is none. */
#define NVML(name, parameters, ...)                                                                                    \
    (library && dlsym(library, name) ? ((int(*) parameters)dlsym(library, name))(__VA_ARGS__) : -1)

static void add_number(struct device_facts *facts, const char *key, bool known, unsigned value)
{
    if (known)
        device_fact(facts, key, "%u", value);
    else
        device_fact(facts, key, "unknown");
}

/* This process has no context, so whatever is listed is somebody else. */
static void add_processes(struct device_facts *facts, const char *key, void *library, const char *function,
                          void *device)
{
    unsigned processes = 0;
    int result = NVML(function, (void *, unsigned *, void *), device, &processes, NULL);
    add_number(facts, key, result == NVML_SUCCESS || result == NVML_ERROR_INSUFFICIENT_SIZE, processes);
}

void cuda_describe_with_nvml(const char *uuid, struct device_facts *facts)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_LAZY), *device = NULL;
    char version[96] = "unknown";
    unsigned power_mw = 0, clock_mhz = 0, mig = 0, pending_mig;

    (void)NVML("nvmlInitWithFlags", (unsigned), 0);
    (void)NVML("nvmlSystemGetDriverVersion", (char *, unsigned), version, sizeof version);
    (void)NVML("nvmlDeviceGetHandleByUUID", (const char *, void **), uuid, &device);
    void *gpu = device; /* a slice has its own processes, and the settings of its card */
    if (strncmp(uuid, "MIG-", strlen("MIG-")) == 0)
        (void)NVML("nvmlDeviceGetDeviceHandleFromMigDeviceHandle", (void *, void **), device, &gpu);
    device_fact(facts, "kernel_driver_version", "%s", version);

    int result = NVML("nvmlDeviceGetEnforcedPowerLimit", (void *, unsigned *), gpu, &power_mw);
    add_number(facts, "power_limit_w", result == NVML_SUCCESS, power_mw / 1000);
    result = NVML("nvmlDeviceGetApplicationsClock", (void *, int, unsigned *), gpu, NVML_CLOCK_SM, &clock_mhz);
    add_number(facts, "application_clock_mhz", result == NVML_SUCCESS, clock_mhz);
    result = NVML("nvmlDeviceGetMigMode", (void *, unsigned *, unsigned *), gpu, &mig, &pending_mig);
    device_fact(facts, "mig", result != NVML_SUCCESS ? "unknown" : mig ? "on" : "off");
    add_processes(facts, "other_processes", library, "nvmlDeviceGetComputeRunningProcesses_v3", device);
    add_processes(facts, "graphics_processes", library, "nvmlDeviceGetGraphicsRunningProcesses_v3", device);
}
