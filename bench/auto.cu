// The benchmark's `auto` rows. Stored keys go through libcountbench's call, so they time what its users get.
#include "kernels/auto.cuh"
#include "lib/internal.h"

static int call_library(const count_job *job, const count_plan *plan)
{
    countbench_job call = library_public_job(job, plan->scratch_bytes);
    return library_count(&call, &job->device) == COUNTBENCH_OK ? cudaSuccess : library_last_cuda_error();
}

static int launch(const count_job *job, const count_plan *plan)
{
    return job->generator ? auto_launch<GENERATED>(job) : call_library(job, plan);
}

extern "C" const strategy strategy_auto = auto_strategy<&strategy_auto>(launch);

static strategy through_library(strategy descriptor)
{
    descriptor.launch = call_library;
    return descriptor;
}

extern "C" const strategy strategy_weighted_library = through_library(strategy_weighted_auto);
