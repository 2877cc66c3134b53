// The benchmark's `auto` rows. Stored keys go through libcountbench's call, so they time what its users get.
// It has no way to ask for generated keys or for one route.
#include "lib/internal.h"

template <const strategy *DIRECT>
static int call_library(const count_job *job, const count_plan *plan)
{
    if (job->generator || job->route)
        return DIRECT->launch(job, plan);
    countbench_job call = library_public_job(job, plan->scratch_bytes);
    return library_count(&call, &job->device) == COUNTBENCH_OK ? 0 : library_last_cuda_error();
}

template <const strategy *DIRECT>
static strategy through_library()
{
    strategy descriptor = *DIRECT;
    descriptor.launch = call_library<DIRECT>;
    return descriptor;
}

extern "C" const strategy strategy_library = through_library<&strategy_auto>();
extern "C" const strategy strategy_weighted_library = through_library<&strategy_weighted_auto>();
extern "C" const strategy strategy_rows_library = through_library<&strategy_rows_auto>();
extern "C" const strategy strategy_ranks_library = through_library<&strategy_ranks_auto>();
