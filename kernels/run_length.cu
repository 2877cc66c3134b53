// One global atomic for each run of equal keys, among the 128 consecutive ones that a warp holds.
//
// Wins on sorted or clustered keys over many counters, where it is bound by reading them. On scattered keys it is
// global_atomic with extra work. Exact because each position belongs to exactly one run.
#include "families/global.cuh"
#include "routes/warp_runs.cuh"

template <class Source, class Counter>
__global__ void __launch_bounds__(BLOCK_MAX) run_length(Source source, uint32_t counters, Counter *totals)
{
    // Each block takes a stretch of its own. Side by side, all blocks would be adding to the same few counters.
    uint64_t stretch = round_up(divide_up(source.quads + LOOSE_QUADS, gridDim.x), WARP);
    team block = {threadIdx.x, blockDim.x, blockIdx.x * stretch, (blockIdx.x + 1) * stretch};
    auto add_runs = [&](uint4 quad) {
        uint32_t keys[] = {quad.x, quad.y, quad.z, quad.w}, lengths[4];
        countbench::measure_runs(keys, lengths);
#pragma unroll
        for (int i = 3; i >= 0; i--)
            if (lengths[i] && keys[i] < counters)
                atomicAdd(&totals[keys[i]], Counter(lengths[i]));
    };
    for_each_quad<4>(source, add_runs, block);
}

static int launch(const count_job *job, const count_plan *plan)
{
    return zero_and_count(job, plan, INSTANCE_OF(run_length));
}

// It is for counters that do not fit in shared memory.
static const short_stream short_streams[] = {{ON_UNSORTED | ON_SORTED, 4096, 0}, GLOBAL_FAMILY_SHORT_STREAMS, {}};

extern "C" const strategy strategy_run_length = {
    .name = "run_length",
    .family = "global",
    .summary = "one global atomic for each run of equal keys",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = true,
    .plan = checked<plan_without_memory, &strategy_run_length>,
    .launch = launch,
    .short_streams = short_streams,
};
