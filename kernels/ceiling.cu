// Reads or generates every key and counts nothing: the speed that no strategy can pass.
//
// It leaves the totals alone. To prove that it saw every key it fills its scratch with 32-bit words that add up to the
// sum of (key + 1) over the stream, modulo 2^32, where a key is its own bits, or the sum of its two words, and each
// dimension's value is a key. That is the contract of the family "ceiling".
#include "block.cuh"

// A key's share of the checksum, less 1, is its own bits: nothing is decoded.
struct raw_words {
    __device__ uint32_t operator()(int64_t key) const { return uint32_t(key) + uint32_t(key >> 32); }
};

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX) ceiling(Source source, uint32_t *checksums)
{
    countbench::assume_one_dimension();
    uint32_t sum = 0;
    for_each_key<4>(source, [&](uint32_t key) { sum += key + 1; });
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        checksums[blockIdx.x] = sum;
}

// The values of several dimensions, as they lie in memory: interleaved ones are one array.
struct arrays {
    struct {
        const char *first;
        uint64_t length, stride; // in elements
        uint32_t bytes;
    } each[DIMENSIONS_MAX];
    uint32_t count;

    explicit arrays(const count_job *job) : count(job->dimension_count)
    {
        bool interleaved = true;
        for (uint32_t d = 0; d < count; d++) {
            const dimension &of = job->dimensions[d];
            each[d] = {static_cast<const char *>(of.values), job->events, of.stride, uint32_t(key_bytes(of.type))};
            interleaved &= of.stride == count && each[d].bytes == each[0].bytes &&
                           each[d].first == each[0].first + d * each[0].bytes;
        }
        if (interleaved)
            each[0].length *= count, each[0].stride = 1, count = 1;
    }
};

template <class Element>
__device__ uint32_t checksum_of(const auto &array, team readers)
{
    uint32_t sum = 0;
    if (array.stride == 1)
        for_each_key<sizeof(Element) == 8 ? 2 : 4>(
            stored_source<Element, raw_words>(array.first, array.length), [&](uint32_t key) { sum += key + 1; },
            readers);
    else
#pragma unroll 8
        for (uint64_t i = readers.rank; i < array.length; i += readers.size)
            sum += raw_words()(reinterpret_cast<const Element *>(array.first)[i * array.stride]) + 1;
    return sum;
}

// Neighbouring blocks read different arrays.
static __global__ void __launch_bounds__(BLOCK_MAX) ceiling_of_arrays(arrays values, uint32_t *checksums)
{
    countbench::assume_one_dimension();
    auto array = values.each[blockIdx.x % values.count];
    team readers = countbench::window_team(values.count);
    uint32_t sum = block_sum(array.bytes == 1   ? checksum_of<uint8_t>(array, readers)
                             : array.bytes == 2 ? checksum_of<uint16_t>(array, readers)
                             : array.bytes == 4 ? checksum_of<uint32_t>(array, readers)
                                                : checksum_of<int64_t>(array, readers));
    if (threadIdx.x == 0)
        checksums[blockIdx.x] = sum;
}

static const char *plan_read(const count_job *job, count_plan *plan)
{
    plan_shape(job, plan);
    // Short-lived blocks read a little faster than resident ones, as SMs that are served sooner take more of them.
    if (!job->threads && !job->generator)
        plan->blocks = std::max<uint64_t>(plan->blocks, job->events * event_bytes(job) / (64 * plan->block));
    plan->blocks = round_up(plan->blocks, job_dimension_count(job));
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
    if (job->dimension_count)
        return launch_kernel(ceiling_of_arrays, job, *plan, arrays(job), static_cast<uint32_t *>(job->scratch));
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
    .takes = TAKES_KEY_TYPES | TAKES_ACCUMULATE | TAKES_SIMULATED | TAKES_ANY_VALUES | TAKES_DIMENSIONS,
};
