/* Hardware counters for a whole job, from CUPTI's range profiler. The job is launched again for each pass it needs. */
#include "cuda_cupti.h"

#include "harness/base/memory.h"

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <dlfcn.h>
#include <stdlib.h>

#define PARAMETERS(type, ...) ((type##_Params){.structSize = type##_Params_STRUCT_SIZE, __VA_ARGS__})

enum { COUNTERS = 8, PASSES_MAX = 32 };

static const char *hardware_names[COUNTERS] = {
    "smsp__inst_executed_op_global_red.sum",
    "l1tex__t_requests_pipe_lsu_mem_global_op_atom.sum",
    "lts__t_sectors_op_red.sum",
    "lts__t_sectors_op_atom.sum",
    "dram__bytes_read.sum",
    "dram__bytes_write.sum",
    "smsp__inst_executed_op_shared_atom.sum",
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum",
};

/* Each is the sum of `count` neighbouring hardware counters. */
static const struct {
    const char *name;
    int first, count;
} reported[] = {
    {"global_atomic_instructions_per_event", 0, 2},
    {"shared_atomic_instructions_per_event", 6, 1},
    {"l2_atomic_sectors_per_event", 2, 2},
    {"shared_conflicts_per_event", 7, 1},
    {"dram_bytes_per_event", 4, 2},
};

static struct {
    CUpti_Profiler_Host_Object *host;
    CUpti_RangeProfiler_Object *ranges;
    uint8_t *configuration, *data;
    size_t configuration_bytes, data_bytes;
} profiler;

static enum status configure(void)
{
    int device;
    CUDA_TRY(cudaGetDevice(&device));
    CUPTI_TRY(cuptiProfilerInitialize, &PARAMETERS(CUpti_Profiler_Initialize, ));
    CUpti_Device_GetChipName_Params chip = PARAMETERS(CUpti_Device_GetChipName, .deviceIndex = (size_t)device);
    CUPTI_TRY(cuptiDeviceGetChipName, &chip);
    CUpti_Profiler_Host_Initialize_Params host =
        PARAMETERS(CUpti_Profiler_Host_Initialize, .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
                   .pChipName = chip.pChipName);
    CUPTI_TRY(cuptiProfilerHostInitialize, &host);
    profiler.host = host.pHostObject;
    CUPTI_TRY(cuptiProfilerHostConfigAddMetrics,
              &PARAMETERS(CUpti_Profiler_Host_ConfigAddMetrics, .pHostObject = profiler.host,
                          .ppMetricNames = hardware_names, .numMetrics = COUNTERS));
    CUpti_Profiler_Host_GetConfigImageSize_Params size =
        PARAMETERS(CUpti_Profiler_Host_GetConfigImageSize, .pHostObject = profiler.host);
    CUPTI_TRY(cuptiProfilerHostGetConfigImageSize, &size);
    profiler.configuration_bytes = size.configImageSize;
    profiler.configuration = memory_zeroed(size.configImageSize, 1);
    CUPTI_TRY(cuptiProfilerHostGetConfigImage,
              &PARAMETERS(CUpti_Profiler_Host_GetConfigImage, .pHostObject = profiler.host,
                          .configImageSize = size.configImageSize, .pConfigImage = profiler.configuration));
    return STATUS_OK;
}

static enum status begin(void)
{
    CUpti_RangeProfiler_Enable_Params enable = PARAMETERS(CUpti_RangeProfiler_Enable, );
    __typeof__(cuCtxGetCurrent) *get_context = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuCtxGetCurrent");
    get_context(&enable.ctx);
    CUPTI_TRY(cuptiRangeProfilerEnable, &enable);
    profiler.ranges = enable.pRangeProfilerObject;
    /* Asking for the size is also how a new profiler object learns its metrics. */
    CUpti_RangeProfiler_GetCounterDataSize_Params size = PARAMETERS(
        CUpti_RangeProfiler_GetCounterDataSize, .pRangeProfilerObject = profiler.ranges, .pMetricNames = hardware_names,
        .numMetrics = COUNTERS, .maxNumOfRanges = 1, .maxNumRangeTreeNodes = 1);
    CUPTI_TRY(cuptiRangeProfilerGetCounterDataSize, &size);
    profiler.data_bytes = size.counterDataSize;
    free(profiler.data);
    profiler.data = memory_zeroed(size.counterDataSize, 1);
    CUPTI_TRY(cuptiRangeProfilerCounterDataImageInitialize,
              &PARAMETERS(CUpti_RangeProfiler_CounterDataImage_Initialize, .pRangeProfilerObject = profiler.ranges,
                          .counterDataSize = profiler.data_bytes, .pCounterData = profiler.data));
    CUPTI_TRY(cuptiRangeProfilerSetConfig,
              &PARAMETERS(CUpti_RangeProfiler_SetConfig, .pRangeProfilerObject = profiler.ranges,
                          .configSize = profiler.configuration_bytes, .pConfig = profiler.configuration,
                          .counterDataImageSize = profiler.data_bytes, .pCounterDataImage = profiler.data,
                          .range = CUPTI_UserRange, .replayMode = CUPTI_UserReplay, .maxRangesPerPass = 1,
                          .numNestingLevels = 1, .minNestingLevel = 1, .targetNestingLevel = 1));
    return STATUS_OK;
}

static enum status replay(const struct inspected_job *job)
{
    CUpti_RangeProfiler_Stop_Params stop =
        PARAMETERS(CUpti_RangeProfiler_Stop, .pRangeProfilerObject = profiler.ranges);
    for (int pass = 0; !stop.isAllPassSubmitted; pass++) {
        if (pass == PASSES_MAX)
            return FAIL(STATUS_MACHINE, "the range profiler wants more than %d passes", PASSES_MAX);
        TRY(device_cuda.evict_cache());
        TRY(device_cuda.wait());
        CUPTI_TRY(cuptiRangeProfilerStart,
                  &PARAMETERS(CUpti_RangeProfiler_Start, .pRangeProfilerObject = profiler.ranges));
        CUPTI_TRY(
            cuptiRangeProfilerPushRange,
            &PARAMETERS(CUpti_RangeProfiler_PushRange, .pRangeProfilerObject = profiler.ranges, .pRangeName = "job"));
        TRY(job->launch(job->context, NULL));
        CUPTI_TRY(cuptiRangeProfilerPopRange,
                  &PARAMETERS(CUpti_RangeProfiler_PopRange, .pRangeProfilerObject = profiler.ranges));
        CUPTI_TRY(cuptiRangeProfilerStop, &stop);
    }
    TRY(device_cuda.wait());
    CUPTI_TRY(cuptiRangeProfilerDecodeData,
              &PARAMETERS(CUpti_RangeProfiler_DecodeData, .pRangeProfilerObject = profiler.ranges));
    CUPTI_TRY(cuptiRangeProfilerDisable,
              &PARAMETERS(CUpti_RangeProfiler_Disable, .pRangeProfilerObject = profiler.ranges));
    return STATUS_OK;
}

enum status cuda_profile(const struct inspected_job *job, struct metrics *metrics)
{
    double values[COUNTERS];
    if (!profiler.configuration)
        TRY(configure());
    TRY(begin());
    TRY(replay(job));
    CUPTI_TRY(cuptiProfilerHostEvaluateToGpuValues,
              &PARAMETERS(CUpti_Profiler_Host_EvaluateToGpuValues, .pHostObject = profiler.host,
                          .pCounterDataImage = profiler.data, .counterDataImageSize = profiler.data_bytes,
                          .ppMetricNames = hardware_names, .numMetrics = COUNTERS, .pMetricValues = values));
    for (size_t i = 0; i < LENGTH(reported); i++) {
        double sum = 0;
        for (int part = 0; part < reported[i].count; part++)
            sum += values[reported[i].first + part];
        if (sum >= 0) /* NaN where the card has no such counter */
            metrics_add(metrics, reported[i].name, sum / (double)job->events);
    }
    return STATUS_OK;
}
