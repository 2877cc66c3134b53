#include "cuda_cupti.h"

#include "harness/base/text.h"

#include <dlfcn.h>

#ifdef WITH_CUPTI
void *cupti_function(const char *name)
{
    void *library = dlopen(text_f("libcupti.so.%d", CUDART_VERSION / 1000).text, RTLD_LAZY);
    void *function = library ? dlsym(library, name) : NULL;
    if (!function)
        failure_set("%s; put the folder that holds the toolkit's CUPTI on LD_LIBRARY_PATH", dlerror());
    return function;
}

enum status cupti_failure(const char *function, CUptiResult result)
{
    const char *name = "an unknown error", *remedy = "";
    __typeof__(cuptiGetResultString) *name_of = cupti_function("cuptiGetResultString");
    if (name_of)
        name_of(result, &name);
    if (result == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES)
        remedy = "; run as root, or load the nvidia module with NVreg_RestrictProfilingToAdminUsers=0";
    else if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED || result == CUPTI_ERROR_HARDWARE_BUSY)
        remedy = "; stop the other profiler (Nsight, or DCGM with `dcgmi profile --pause`)";
    else if ((result == CUPTI_ERROR_UNKNOWN || result == CUPTI_ERROR_NOT_INITIALIZED) && strstr(function, "Profiler") &&
             !strstr(function, "ProfilerHost")) /* the Host functions never touch the GPU */
        remedy = "; hardware counters need root or NVreg_RestrictProfilingToAdminUsers=0, and no other profiler";
    return FAIL(STATUS_MACHINE, "%s: %s%s", function, name, remedy);
}
#else
enum status cuda_trace(const struct inspected_job *job, struct metrics *metrics)
{
    (void)job, (void)metrics;
    return FAIL(STATUS_MACHINE, "this program was built with a toolkit that has no CUPTI");
}
#endif

#ifndef WITH_RANGE_PROFILER
enum status cuda_profile(const struct inspected_job *job, struct metrics *metrics)
{
    (void)job, (void)metrics;
    return FAIL(STATUS_MACHINE,
                "this program was built without CUPTI's range profiler, which is in CUDA 12.6 and newer");
}
#endif
