// The public calls around a kernel that logs keys with <countbench/counter.cuh>.
#include "internal.h"

#include "kernels/dispatch/log.cuh"

using namespace countbench;

// Only the totals, the scratch, the stream and the number of events are taken from the job.
static countbench_status read_job(const countbench_job *given, count_job *job)
{
    if (!given)
        return library_refuse("the job is NULL");
    countbench_job own = {sizeof own};
    own.key_type = COUNTBENCH_U32, own.counters = given->counters, own.total_type = given->total_type;
    own.totals = given->totals, own.scratch = given->scratch, own.stream = given->stream;
    edge_outputs none;
    RETURN_UNLESS_OK(library_read_job(&own, job, &none));
    job->events = given->events;
    return library_cuda_result("use the current device", library_device_limits(&job->device));
}

static countbench_status lay_out(const countbench_job *given, log_layout *layout)
{
    count_job job;
    RETURN_UNLESS_OK(read_job(given, &job));
    size_t skipped = (0 - uintptr_t(job.scratch)) % 256;
    if (!job.totals || (given->scratch_bytes && !job.scratch))
        return library_refuse("job.%s is NULL", job.totals ? "scratch" : "totals");
    job.scratch = static_cast<char *>(job.scratch) + skipped;
    *layout = log_within(&job, given->scratch_bytes - std::min(skipped, given->scratch_bytes));
    return COUNTBENCH_OK;
}

countbench_status countbench_log_scratch_bytes(const countbench_job *given, size_t *bytes)
{
    count_job job;
    if (!bytes)
        return library_refuse("there is no place for the scratch size");
    *bytes = 0;
    RETURN_UNLESS_OK(read_job(given, &job));
    *bytes = log_for_events(&job).scratch_bytes;
    return COUNTBENCH_OK;
}

countbench_status countbench_log_start(const countbench_job *given, countbench_log *log)
{
    log_layout layout;
    if (!log)
        return library_refuse("there is no place for the log");
    *log = {};
    RETURN_UNLESS_OK(lay_out(given, &layout));
    *log = {layout.log.keys, reinterpret_cast<uint64_t *>(layout.log.reserved), layout.log.capacity};
    return library_cuda_result("empty the log", layout.log.capacity ? log_start(layout) : cudaSuccess);
}

countbench_status countbench_log_count(const countbench_job *given)
{
    log_layout layout;
    RETURN_UNLESS_OK(lay_out(given, &layout));
    return library_cuda_result("queue the count", layout.log.capacity ? log_count(layout) : cudaSuccess);
}
