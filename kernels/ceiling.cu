// Reads or generates every key and counts nothing: the speed that no strategy can pass.
//
// It leaves the totals alone. To prove that it saw every key it fills its scratch with 32-bit words that add up to the
// sum of (key + 1) over the stream, modulo 2^32; that is the contract of the family "ceiling".
#include "block.cuh"

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX) ceiling(Source source, uint32_t *checksums)
{
    uint32_t sum = 0;
    for_each_key<4>(source, [&](uint32_t key) { sum += key + 1; });
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        checksums[blockIdx.x] = sum;
}

static const char *plan_read(const count_job *job, count_plan *plan)
{
    plan_shape(job, plan);
    // Short-lived blocks read a little faster than resident ones, as SMs that are served sooner take more of them.
    if (!job->threads && !job->generator)
        plan->blocks = std::max<uint64_t>(plan->blocks, job->events / (32 * plan->block));
    plan->scratch_bytes = plan->blocks * sizeof(uint32_t);
    return nullptr;
}

static int launch(const count_job *job, const count_plan *plan)
{
    return with_job_types(job, [&](auto source, auto *) {
        return launch_kernel(ceiling<decltype(source)>, job, *plan, source, static_cast<uint32_t *>(job->scratch));
    });
}

extern "C" const strategy strategy_ceiling = {
    .name = "ceiling",
    .family = "ceiling",
    .summary = "reads or generates the keys and counts nothing",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = plan_read,
    .launch = launch,
};
