/* The public calls. */
#include "internal.h"

#include <cuda_runtime_api.h>

enum { SCRATCH_ALIGNMENT = 256 }; /* as from cudaMalloc, which the kernels count on */

static const struct strategy *strategy_for(const struct count_job *job)
{
    return job->weight_type ? &strategy_weighted_auto : &library_stored_auto;
}

static enum countbench_status find_limits(const struct device_limits *given, struct count_job *job)
{
    if (!given)
        return library_cuda_result("use the current device", library_device_limits(&job->device));
    job->device = *given;
    return COUNTBENCH_OK;
}

enum countbench_status countbench_scratch_bytes(const struct countbench_job *given, size_t *bytes)
{
    struct count_job job;
    struct count_plan plan = {0};
    if (!bytes)
        return library_refuse("there is no place for the scratch size");
    *bytes = 0;
    RETURN_UNLESS_OK(library_read_job(given, &job));
    RETURN_UNLESS_OK(find_limits(NULL, &job));
    const char *obstacle = job.events ? strategy_for(&job)->plan(&job, &plan) : NULL;
    if (obstacle)
        return library_refuse("%s", obstacle);
    *bytes = plan.scratch_bytes;
    return COUNTBENCH_OK;
}

/* Returns how many bytes are left. */
static size_t align_scratch(struct count_job *job, size_t bytes)
{
    size_t skipped = (0 - (uintptr_t)job->scratch) % SCRATCH_ALIGNMENT;
    job->scratch = bytes > skipped ? (char *)job->scratch + skipped : NULL;
    return job->scratch ? bytes - skipped : 0;
}

enum countbench_status library_count(const struct countbench_job *given, const struct device_limits *limits)
{
    struct count_job job;
    RETURN_UNLESS_OK(library_read_job(given, &job));
    RETURN_UNLESS_OK(library_check_layout(&job, given->scratch_bytes));
    RETURN_UNLESS_OK(find_limits(limits, &job));
    RETURN_UNLESS_OK(library_check_reach(&job, given->scratch_bytes));
    if (!job.events && !job.accumulate)
        return library_cuda_result("zero the totals", cudaMemsetAsync(job.totals, 0, totals_bytes(&job), job.stream));
    size_t scratch_bytes = align_scratch(&job, given->scratch_bytes);
    return library_queue_pieces(strategy_for(&job), &job, scratch_bytes);
}

enum countbench_status countbench_count(const struct countbench_job *job)
{
    return library_count(job, NULL);
}

const char *countbench_version(void)
{
    return COUNTBENCH_VERSION;
}
