// An example of a plug-in: shared_atomic with a copy of the counters for each lane, so that no two lanes meet in
// a bank. Exact because every update is atomic.
#include "block.cuh"
#include "plugin.h"

template <class Source, class Counter>
__global__ void bank_copies(Source source, uint32_t counters, Counter *totals)
{
    uint32_t *counts = zeroed_shared_words(counters * WARP);
    for_each_key(source, [&](uint32_t key) {
        if (key < counters)
            atomicAdd(&counts[key * WARP + threadIdx.x % WARP], 1);
    });
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < counters * WARP; i += blockDim.x)
        atomicAdd(&totals[i / WARP], Counter(counts[i]));
}

static const char *plan_copies(const count_job *job, count_plan *plan)
{
    plan->shared_bytes = size_t(job->counters) * WARP * sizeof(uint32_t);
    if (plan->shared_bytes > job->device.shared_bytes_per_block)
        return "32 copies of the counters do not fit in shared memory";
    plan_shape(job, plan, 512);
    return unless_block_wraps(job, plan->blocks);
}

static int launch(const count_job *job, const count_plan *plan)
{
    return zero_and_count(job, plan, INSTANCE_OF(bank_copies));
}

extern "C" const strategy strategy_bank_copies = {
    .name = "bank_copies",
    .family = "shared",
    .summary = "a copy of the counters for each lane, in shared memory",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = checked<plan_copies, &strategy_bank_copies>,
    .launch = launch,
};

COUNTBENCH_PLUGIN(PLUGIN_GPU, &strategy_bank_copies);
