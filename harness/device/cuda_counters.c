/* Hardware counters for a whole job, from CUPTI's range profiler. The job is launched again for each pass it needs. */
#include "cuda_counter_choice.h"

#ifdef WITH_RANGE_PROFILER
#include "harness/base/memory.h"

#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <dlfcn.h>
#include <stdlib.h>

enum { PASSES_MAX = 32 };

static struct counter_choice chosen;

static struct {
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
    TRY(counter_choice_make(chip.pChipName, &chosen));
    if (*chosen.dropped.text)
        fprintf(stderr, "\nThe %s chip lacks the counters for %s; the others are read.\n", chip.pChipName,
                chosen.dropped.text);
    CUpti_Profiler_Host_GetConfigImageSize_Params size =
        PARAMETERS(CUpti_Profiler_Host_GetConfigImageSize, .pHostObject = chosen.host);
    CUPTI_TRY(cuptiProfilerHostGetConfigImageSize, &size);
    profiler.configuration_bytes = size.configImageSize;
    profiler.configuration = memory_zeroed(size.configImageSize, 1);
    CUPTI_TRY(cuptiProfilerHostGetConfigImage,
              &PARAMETERS(CUpti_Profiler_Host_GetConfigImage, .pHostObject = chosen.host,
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
        CUpti_RangeProfiler_GetCounterDataSize, .pRangeProfilerObject = profiler.ranges, .pMetricNames = chosen.names,
        .numMetrics = chosen.count, .maxNumOfRanges = 1, .maxNumRangeTreeNodes = 1);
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
    double values[CHOSEN_MAX];
    if (!profiler.configuration)
        TRY(configure());
    TRY(begin());
    TRY(replay(job));
    CUPTI_TRY(cuptiProfilerHostEvaluateToGpuValues,
              &PARAMETERS(CUpti_Profiler_Host_EvaluateToGpuValues, .pHostObject = chosen.host,
                          .pCounterDataImage = profiler.data, .counterDataImageSize = profiler.data_bytes,
                          .ppMetricNames = chosen.names, .numMetrics = chosen.count, .pMetricValues = values));
    counter_choice_report(&chosen, values, job->events, metrics);
    return STATUS_OK;
}
#endif
