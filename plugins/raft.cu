// NVIDIA's raft::stats::histogram as a plug-in, with the best of its algorithms for each workload.
//
// Which is best depends on the keys, and RAFT's own choice looks only at the number of bins. So the first launch after
// a plan, which countbench never times, tries every algorithm that fits and waits for the results. Later launches only
// queue the winner. That first launch also looks for misses: RAFT checks no ranges, so if there are any it counts into
// scratch with one spare bin, and the totals are copied out.
#include "launch.cuh"
#include "plugin.h"

#include <raft/stats/histogram.cuh>

using namespace raft::stats;

constexpr uint64_t EVENTS_MAX = 1 << 30; // RAFT rounds the length up in an int
constexpr uint64_t ROWS_A_CALL = 65532;  // a grid's second dimension holds 65535, and each call must start aligned

static struct {
    uint64_t events; // that it was made for; 0 before
    bool has_misses;
    HistType algorithm;
} choice;

struct bin_or_spare {
    uint32_t counters;
    __device__ int operator()(uint32_t key, int, int) const { return min(key, counters); }
};

static __global__ void add_loose_keys(memory_source source, uint32_t counters, int *bins)
{
    if (uint32_t key = source.loose_key(threadIdx.x); key < counters)
        atomicAdd(&bins[key], 1);
}

static __global__ void flag_misses(const uint32_t *keys, uint32_t events, uint32_t counters, uint32_t *found)
{
    bool missed = false;
    for (uint32_t i = whole_grid().rank; i < events; i += whole_grid().size)
        missed |= keys[i] >= counters;
    if (__syncthreads_or(missed) && threadIdx.x == 0)
        atomicOr(found, 1);
}

// Our rows are RAFT's columns.
static int call_raft(HistType algorithm, const count_job *job, const uint32_t *keys, int length, int rows, int *bins,
                     int bin_count)
{
    if (!length)
        return cudaMemsetAsync(bins, 0, size_t(rows) * bin_count * sizeof(int), stream_of(job));
    try {
        histogram<uint32_t, int>(algorithm, bins, bin_count, keys, length, rows, stream_of(job),
                                 bin_or_spare{job->counters});
    } catch (const std::exception &) {
        return cudaErrorLaunchFailure;
    }
    return cudaSuccess;
}

// RAFT gets the part of the row that it can read 16 bytes at a time, which is usually all of it.
static int count_one_row(HistType algorithm, const count_job *job, memory_source row, int *bins, int bin_count)
{
    RETURN_IF_ERROR(call_raft(algorithm, job, row.keys + row.head, 4 * row.quads, 1, bins, bin_count));
    return row.loose ? launch_kernel(add_loose_keys, job, {1, WARP}, row, job->counters, bins) : cudaSuccess;
}

static int count_with(HistType algorithm, bool has_misses, const count_job *job)
{
    uint64_t rows = job_rows(job), length = job->events / rows, bin_count = job->counters + has_misses;
    int *bins = static_cast<int *>(has_misses ? job->scratch : job->totals);
    bool together = rows > 1 && uintptr_t(job->keys) % sizeof(uint4) == 0;
    for (uint64_t row = 0; row < rows; row += together ? ROWS_A_CALL : 1) {
        const uint32_t *keys = job->keys + row * length;
        int *first = bins + row * bin_count;
        RETURN_IF_ERROR(
            together ? call_raft(algorithm, job, keys, length, std::min(rows - row, ROWS_A_CALL), first, bin_count)
                     : count_one_row(algorithm, job, {keys, length}, first, bin_count));
    }
    if (!has_misses)
        return cudaSuccess;
    size_t row_bytes = job->counters * sizeof(int);
    return rows == 1 ? cudaMemcpyAsync(job->totals, bins, row_bytes, cudaMemcpyDeviceToDevice, stream_of(job))
                     : cudaMemcpy2DAsync(job->totals, row_bytes, bins, bin_count * sizeof(int), row_bytes, rows,
                                         cudaMemcpyDeviceToDevice, stream_of(job));
}

static int find_misses(const count_job *job)
{
    uint32_t found, *flag = static_cast<uint32_t *>(job->scratch);
    RETURN_IF_ERROR(cudaMemsetAsync(flag, 0, sizeof found, stream_of(job)));
    RETURN_IF_ERROR(launch_kernel(flag_misses, job, {2 * job->device.sm_count, BLOCK_MAX}, job->keys,
                                  uint32_t(job->events), job->counters, flag));
    RETURN_IF_ERROR(cudaMemcpyAsync(&found, flag, sizeof found, cudaMemcpyDeviceToHost, stream_of(job)));
    RETURN_IF_ERROR(cudaStreamSynchronize(stream_of(job)));
    choice.has_misses = found;
    return cudaSuccess;
}

static int find_fastest(const count_job *job, cudaEvent_t start, cudaEvent_t stop)
{
    const struct {
        HistType algorithm;
        uint64_t shared_bits; // for each bin
    } candidates[] = {{HistTypeSmem, 32},     {HistTypeSmemMatchAny, 32}, {HistTypeSmemBits16, 16},
                      {HistTypeSmemBits8, 8}, {HistTypeSmemBits4, 4},     {HistTypeSmemBits2, 2},
                      {HistTypeSmemBits1, 1}, {HistTypeSmemHash, 0},      {HistTypeGmem, 0}};
    float best_ms = INFINITY;
    for (auto [algorithm, shared_bits] : candidates) {
        if ((job->counters + choice.has_misses) * shared_bits > 8u * raft::getSharedMemPerBlock())
            continue;
        // The first trial loads the kernel. The second spares the whole of an algorithm that is hopeless on these keys.
        for (uint32_t divisor : {1024, 32, 1, 1, 1}) {
            count_job part = *job;
            part.rows = divide_up(job_rows(job), divisor);
            part.events =
                part.rows * std::min(divide_up(job->events, divisor * part.rows), u64(job->events / job_rows(job)));
            float ms;
            RETURN_IF_ERROR(cudaEventRecord(start, stream_of(job)));
            RETURN_IF_ERROR(count_with(algorithm, choice.has_misses, &part));
            RETURN_IF_ERROR(cudaEventRecord(stop, stream_of(job)));
            RETURN_IF_ERROR(cudaEventSynchronize(stop));
            RETURN_IF_ERROR(cudaEventElapsedTime(&ms, start, stop));
            if (divisor == 1 && ms < best_ms)
                best_ms = ms, choice.algorithm = algorithm;
            if (divisor != 1024 && ms > 2 * best_ms)
                break;
        }
    }
    return cudaSuccess;
}

static int choose(const count_job *job)
{
    cudaEvent_t start, stop;
    RETURN_IF_ERROR(find_misses(job));
    RETURN_IF_ERROR(cudaEventCreate(&start));
    RETURN_IF_ERROR(cudaEventCreate(&stop));
    int error = find_fastest(job, start, stop);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    choice.events = error ? 0 : job->events;
    return error;
}

static const char *plan_raft(const count_job *job, count_plan *plan)
{
    if (job->generator)
        return "takes only stored keys";
    if (job->counter_type != COUNTER_U32 || job->events > EVENTS_MAX)
        return "counts with an int: u32 totals, and at most 2^30 events";
    plan->scratch_bytes = job_rows(job) * (job->counters + 1) * sizeof(int);
    choice.events = 0;
    return unless_shape_given(job);
}

static int launch(const count_job *job, const count_plan *)
{
    if (choice.events != job->events)
        RETURN_IF_ERROR(choose(job));
    return count_with(choice.algorithm, choice.has_misses, job);
}

static const strategy strategy_raft = {
    .name = "raft",
    .family = "peer",
    .summary = "RAFT's histogram, with the fastest of its nine algorithms on these keys",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_raft, &strategy_raft>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ROWS,
};

COUNTBENCH_PLUGIN(PLUGIN_GPU, &strategy_raft);
