/* The public calls that count. */
#include "internal.h"

#include <cuda_runtime_api.h>

enum { SCRATCH_ALIGNMENT = 256 }; /* as from cudaMalloc, which the kernels count on */

static bool sums_exactly(const struct countbench_job *job)
{
    return job->flags & COUNTBENCH_REPRODUCIBLE && job->total_type == COUNTBENCH_F64;
}

static const struct strategy *strategy_for(const struct countbench_job *given, const struct count_job *job)
{
    if (sums_exactly(given))
        return &strategy_weighted_reproducible;
    if (job->rank_order)
        return &strategy_ranks_auto;
    const struct strategy *plain = job->weight_type ? &strategy_weighted_auto : &strategy_auto;
    return job->rows > 1 || (job->dimension_count && !(plain->takes & TAKES_DIMENSIONS)) ? &strategy_rows_auto : plain;
}

static enum countbench_status find_limits(const struct device_limits *limits, struct count_job *job)
{
    if (!limits)
        return library_cuda_result("use the current device", library_device_limits(&job->device));
    job->device = *limits;
    return COUNTBENCH_OK;
}

/* In pieces, each exact sum would be rounded more than once. Stable ranks want no less for fewer events. */
static bool needs_all_scratch(const struct countbench_job *given, const struct count_job *job)
{
    return sums_exactly(given) || job->rank_order == RANKS_STABLE;
}

static enum countbench_status find_scratch_bytes(const struct countbench_job *given, const struct count_job *job,
                                                 size_t *bytes)
{
    struct count_plan plan = {0};
    const char *obstacle = job->events ? strategy_for(given, job)->plan(job, &plan) : NULL;
    *bytes = obstacle ? 0 : plan.scratch_bytes;
    return obstacle ? library_refuse("%s", obstacle) : COUNTBENCH_OK;
}

enum countbench_status countbench_scratch_bytes(const struct countbench_job *given, size_t *bytes)
{
    struct count_job job;
    struct edge_outputs outputs;
    if (!bytes)
        return library_refuse("there is no place for the scratch size");
    *bytes = 0;
    RETURN_UNLESS_OK(library_read_job(given, &job, &outputs));
    RETURN_UNLESS_OK(find_limits(NULL, &job));
    RETURN_UNLESS_OK(find_scratch_bytes(given, &job, bytes));
    if (*bytes && needs_all_scratch(given, &job))
        *bytes += SCRATCH_ALIGNMENT - 1; /* what aligning may lose */
    return COUNTBENCH_OK;
}

static enum countbench_status require_all_scratch(const struct countbench_job *given, const struct count_job *job,
                                                  size_t aligned_bytes)
{
    size_t needed = 0;
    RETURN_UNLESS_OK(find_scratch_bytes(given, job, &needed));
    if (aligned_bytes < needed)
        return library_refuse(
            "job.scratch_bytes is %zu, and %s needs all %zu that countbench_scratch_bytes gives", given->scratch_bytes,
            job->rank_order ? "COUNTBENCH_RANKS_STABLE" : "COUNTBENCH_REPRODUCIBLE", needed + SCRATCH_ALIGNMENT - 1);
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
    struct edge_outputs outputs;
    struct used_arrays arrays = {0};
    RETURN_UNLESS_OK(library_read_job(given, &job, &outputs));
    library_use_job(&arrays, &job, &outputs, given->scratch_bytes);
    RETURN_UNLESS_OK(library_check_layout(&arrays));
    RETURN_UNLESS_OK(find_limits(limits, &job));
    RETURN_UNLESS_OK(library_check_reach(&arrays, given->flags, job.stream));
    size_t scratch_bytes = align_scratch(&job, given->scratch_bytes);
    if (needs_all_scratch(given, &job))
        RETURN_UNLESS_OK(require_all_scratch(given, &job, scratch_bytes));

    if (!job.events && !job.accumulate)
        RETURN_UNLESS_OK(
            library_cuda_result("zero the totals", cudaMemsetAsync(job.totals, 0, totals_bytes(&job), job.stream)));
    job.unwritten_edges = &outputs;
    RETURN_UNLESS_OK(library_queue_pieces(strategy_for(given, &job), &job, scratch_bytes));
    return outputs.count ? library_cuda_result("write the edges", library_write_edges(&outputs, &job)) : COUNTBENCH_OK;
}

enum countbench_status countbench_count(const struct countbench_job *job)
{
    return library_count(job, NULL);
}

const char *countbench_version(void)
{
    return COUNTBENCH_VERSION;
}
