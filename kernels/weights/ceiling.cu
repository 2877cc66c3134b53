// Reads every key and weight and adds nothing up: the speed that no weighted strategy can pass.
//
// It leaves the totals alone. To prove that it saw everything it fills its scratch with 32-bit words that add up to the
// sum of (word + 1) over all keys and weights, modulo 2^32. The word of 64 bits is the sum of their halves.
#include "pairs.cuh"

using namespace countbench;

__device__ __forceinline__ uint32_t word_plus_one(u64 bits)
{
    return uint32_t(bits) + uint32_t(bits >> 32) + 1;
}

template <class Source>
__device__ __forceinline__ uint32_t checksum(const Source &source, const loaded_quad &quad)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t of_key = Source::DECODES ? 0 : word_plus_one(quad.keys.bits(i, source.wide_keys()));
        sum += i < quad.events ? of_key + word_plus_one(quad.weights.bits(i, Source::WIDE_WEIGHTS)) : 0;
    }
    if constexpr (Source::DECODES)
        for (uint32_t d = 0; d < source.decoder.dimension_count; d++) {
            u64 bits[4];
            source.decoder.dimensions[d].template load<1>(bits, 0, quad.first_event(), quad.events);
            for (uint32_t i = 0; i < 4; i++)
                sum += i < quad.events ? word_plus_one(bits[i]) : 0;
        }
    return sum;
}

template <class Source>
__device__ __forceinline__ uint32_t checksum(const Source &source)
{
    uint32_t sum = 0;
    pair_reader(source).for_each([&](const loaded_quad &quad) { return checksum(source, quad); },
                                 [&](uint32_t words) { sum += words; });
    return sum;
}

template <class Weight>
__device__ __forceinline__ uint32_t checksum(const simulated_pairs<Weight> &source)
{
    uint32_t sum = 0;
    for_each_pair(source, [&](uint32_t key, Weight weight) {
        uint32_t bits;
        memcpy(&bits, &weight, sizeof bits);
        sum += word_plus_one(key) + word_plus_one(bits);
    });
    return sum;
}

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX) read_pairs(const __grid_constant__ Source source, uint32_t *checksums)
{
    assume_one_dimension();
    uint32_t sum = block_sum(checksum(source));
    if (threadIdx.x == 0)
        checksums[blockIdx.x] = sum;
}

static const char *plan_read(const count_job *job, count_plan *plan)
{
    plan_shape(job, plan, 256);
    // Short-lived blocks read a little faster than resident ones, as SMs that are served sooner take more of them.
    if (!job->threads && !job->simulated)
        plan->blocks = std::clamp<uint64_t>(job->events / (32 * plan->block), plan->blocks, INT32_MAX / plan->block);
    plan->scratch_bytes = plan->blocks * sizeof(uint32_t);
    return nullptr;
}

// Nothing is decoded, so one array of any type is read as integers are.
static int launch(const count_job *job, const count_plan *plan)
{
    auto read = [&]<class Source>(const Source &source) {
        return launch_kernel(read_pairs<Source>, job, *plan, source, static_cast<uint32_t *>(job->scratch));
    };
    if (job->simulated)
        return with_simulated_pairs(job, read);
    return with_weight_type(job, [&]<class Weight>(Weight) -> int {
        using bits = weight_bits<Weight>;
        pair_source<key_kinds::INTEGERS, bits> source(job);
        if (source.keys_aligned && source.key_size == sizeof(uint32_t))
            return read(pair_source<key_kinds::WORDS, bits>(job));
        return source.one_array ? read(source) : read(pair_source<key_kinds::ANY, bits>(job));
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
    .takes = TAKES_ANY_PAIRS | TAKES_SIMULATED,
};
