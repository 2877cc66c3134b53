// Reads or generates every key and counts nothing: the speed that no strategy can pass.
//
// It leaves the totals alone. To prove that it saw every key it fills its scratch with 32-bit words that add up to the
// sum of (key + 1) over the stream, modulo 2^32, where a float is its bits and an i64 the sum of its two words. That is
// the contract of the family "ceiling".
#include "block.cuh"

// A key's share of the checksum, less 1, is its own bits: nothing is decoded.
struct raw_words {
    __device__ uint32_t operator()(int64_t key) const { return uint32_t(key) + uint32_t(key >> 32); }
};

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
        plan->blocks = std::max<uint64_t>(plan->blocks, job->events * key_bytes(job->key_type) / (64 * plan->block));
    plan->scratch_bytes = plan->blocks * sizeof(uint32_t);
    return nullptr;
}

static int launch(const count_job *job, const count_plan *plan)
{
    auto read = [&](auto source) {
        return launch_kernel(ceiling<decltype(source)>, job, *plan, source, static_cast<uint32_t *>(job->scratch));
    };
    if (job->simulated)
        return read(simulated_source{*job->generator, job->events});
    switch (key_bytes(job->key_type)) {
    case sizeof(uint8_t):
        return read(stored_source<uint8_t>(job->typed_keys, job->events));
    case sizeof(uint16_t):
        return read(stored_source<uint16_t>(job->typed_keys, job->events));
    case sizeof(uint64_t):
        return read(stored_source<int64_t, raw_words>(job->typed_keys, job->events));
    default:
        return with_u32_source(job, read);
    }
}

extern "C" const strategy strategy_ceiling = {
    .name = "ceiling",
    .family = "ceiling",
    .summary = "reads or generates the keys and counts nothing",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_read, &strategy_ceiling>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_KEY_TYPES | TAKES_ACCUMULATE | TAKES_SIMULATED,
};
