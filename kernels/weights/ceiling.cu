// Reads every key and weight and adds nothing up: the speed that no weighted strategy can pass.
//
// It leaves the totals alone. To prove that it saw everything it fills its scratch with 32-bit words that add up to the
// sum of (word + 1) over all keys and weights, modulo 2^32. A 64-bit key's word is the sum of its halves.
#include "pairs.cuh"

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX) read_pairs(Source source, uint32_t *checksums)
{
    auto sum_of_words = [](const loaded_quad &quad) {
        uint32_t words = 0;
        for (int i = 0; i < 4; i++)
            words += quad.low[i] + quad.high[i] + 1 + quad.weights[i] + 1;
        return words;
    };
    uint32_t sum = 0;
    pair_reader(source).for_each(sum_of_words, [&](uint32_t words) { sum += words; });
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        checksums[blockIdx.x] = sum;
}

static const char *plan_read(const count_job *job, count_plan *plan)
{
    plan_shape(job, plan, 256);
    // Short-lived blocks read a little faster than resident ones, as SMs that are served sooner take more of them.
    if (!job->threads)
        plan->blocks = std::clamp<uint64_t>(job->events / (32 * plan->block), plan->blocks, INT32_MAX / plan->block);
    plan->scratch_bytes = plan->blocks * sizeof(uint32_t);
    return nullptr;
}

static int launch(const count_job *job, const count_plan *plan)
{
    return with_pairs(job, [&](auto source) {
        return launch_kernel(read_pairs<decltype(source)>, job, *plan, source, static_cast<uint32_t *>(job->scratch));
    });
}

extern "C" const strategy strategy_weighted_ceiling = {
    .name = "ceiling",
    .family = "ceiling",
    .summary = "reads the keys and the weights and adds nothing up",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_read, &strategy_weighted_ceiling>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ANY_PAIRS,
};
