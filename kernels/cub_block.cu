// The peer inside a kernel: CUB's BlockHistogram, with shared atomics. Its other algorithm sorts, which takes the whole
// block at each step. The number of bins is fixed when it is compiled, and they must fit in static shared memory.
#include "routes/route.cuh"

#include <cub/block/block_histogram.cuh>

constexpr uint32_t FEW_BINS = 256, BINS_MAX = 4096, SMALL_BLOCK = 256;

// CUB checks no range, so misses go to a spare bin.
template <int THREADS, int BINS, class Source>
__global__ void __launch_bounds__(THREADS) cub_block(Source source, countbench::total_range totals)
{
    using histogram = cub::BlockHistogram<uint32_t, THREADS, 1, BINS + 1, cub::BLOCK_HISTO_ATOMIC>;
    __shared__ typename histogram::TempStorage storage;
    uint32_t *counts = shared_words();
    histogram(storage).InitHistogram(counts);
    __syncthreads();
    for_each_key<4>(source, [&](uint32_t key) {
        uint32_t sample[] = {min(key, totals.size)};
        histogram(storage).Composite(sample, counts);
    });
    __syncthreads();
    for (uint32_t key = threadIdx.x; key < totals.size; key += THREADS)
        if (counts[key])
            totals.add(key, counts[key]);
}

static const char *plan_bins(const count_job *job, count_plan *plan)
{
    if (job->counters > BINS_MAX)
        return "is compiled for up to 4096 bins";
    plan->shared_bytes = ((job->counters <= FEW_BINS ? FEW_BINS : BINS_MAX) + 1) * sizeof(uint32_t);
    plan_shape(job, plan, job->device.threads_per_sm % BLOCK_MAX ? SMALL_BLOCK : BLOCK_MAX);
    if (plan->block != SMALL_BLOCK && plan->block != BLOCK_MAX)
        return "is compiled for blocks of 256 and 1024";
    return unless_block_wraps(job, plan->blocks);
}

static int launch(const count_job *job, const count_plan *plan)
{
    RETURN_IF_ERROR(zero_totals(job));
    return with_any_events(job, [&]<class Source>(Source source, auto *) {
        bool few = job->counters <= FEW_BINS;
        auto kernel = plan->block == SMALL_BLOCK
                          ? (few ? cub_block<SMALL_BLOCK, FEW_BINS, Source> : cub_block<SMALL_BLOCK, BINS_MAX, Source>)
                          : (few ? cub_block<BLOCK_MAX, FEW_BINS, Source> : cub_block<BLOCK_MAX, BINS_MAX, Source>);
        return launch_kernel(kernel, job, *plan, source, countbench::total_range(job));
    });
}

extern "C" const strategy strategy_cub_block = {
    .name = "cub_block",
    .family = "peer",
    .summary = "CUB's BlockHistogram in each block, merged at the end",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = checked<plan_bins, &strategy_cub_block>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ACCUMULATE | TAKES_SIMULATED,
};
