// The peer: CUB, as shipped with the toolkit. DeviceReduce::TransformReduce for one counter (it keeps CUB's 16-byte
// loads, which a transform iterator loses), DeviceHistogram::HistogramEven for more.
//
// The histogram counts in shared memory up to 256 bins, and beyond that in a copy of all bins for each block in global
// memory, which bounds it. It reads integer keys in their own type. Its float bins differ from NumPy's near an edge, so
// floats reach it through an iterator that bins them. It cannot add to existing totals, so that takes one more kernel.
#include "routes/route.cuh"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

struct key_at {
    key_generator generator;
    __host__ __device__ uint32_t operator()(int64_t index) const { return generator_key(&generator, index); }
};

struct bin_of {
    countbench::float_bins bins;
    __host__ __device__ uint32_t operator()([[maybe_unused]] float key) const
    {
        NV_IF_TARGET(NV_IS_DEVICE, (return bins(key);), (return KEY_MISS;))
    }
};

template <class Counter>
struct one_if_hit {
    __host__ __device__ Counter operator()(int64_t key) const { return key == 0; }
};

template <class Source>
static auto iterator_of(const Source &source)
{
    return source.keys;
}

static auto iterator_of(const stored_source<float, countbench::float_bins> &source)
{
    return thrust::make_transform_iterator(source.keys, bin_of{source.decoder});
}

static auto iterator_of(const generated_source &source)
{
    return thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0), key_at{source.generator});
}

// With no scratch, CUB only reports how much it needs.
template <class Keys, class Counter>
static int call_cub(const count_job *job, Keys keys, Counter *counts, void *scratch, size_t &scratch_bytes)
{
    // Older CUB multiplies a key by the number of bins in the levels' type (NVIDIA/cub 632).
    using Level = std::conditional_t < sizeof(keys[0]) == sizeof(int64_t) || CUB_VERSION<200300, int64_t, uint32_t>;
    if (job->counters > 1)
        return cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, keys, counts, int(job->counters + 1),
                                                   Level(0), Level(job->counters), int64_t(job->events),
                                                   stream_of(job));
    // The narrowest offset type that holds the job is the fastest.
    std::conditional_t<sizeof(Counter) == sizeof(uint32_t), uint32_t, uint64_t> events = job->events;
#if CUB_VERSION >= 200500
    return cub::DeviceReduce::TransformReduce(scratch, scratch_bytes, keys, counts, events, cuda::std::plus<>{},
                                              one_if_hit<Counter>{}, Counter(0), stream_of(job));
#else
    return cub::DeviceReduce::Sum(scratch, scratch_bytes, thrust::make_transform_iterator(keys, one_if_hit<Counter>{}),
                                  counts, events, stream_of(job));
#endif
}

// Otherwise CUB counts in 32 bits, at the start of the scratch, and the counts are added to the totals.
static bool writes_totals(const count_job *job)
{
    bool typed = job->key_type != KEY_U32 && job->key_type != KEY_I32;
    return !job->accumulate && !(typed && job->counter_type == COUNTER_U64);
}

static size_t counts_bytes(const count_job *job)
{
    return writes_totals(job) ? 0 : round_up(job->counters * sizeof(uint32_t), 256);
}

static bool counts_wide(const count_job *job)
{
    return writes_totals(job) && job->counter_type == COUNTER_U64;
}

static int count(const count_job *job, void *counts, void *scratch, size_t &scratch_bytes)
{
    return with_source(job, [&]<class Source>(Source source) {
        if constexpr (std::is_same_v<Source, memory_source> || std::is_same_v<Source, generated_source>)
            if (counts_wide(job))
                return call_cub(job, iterator_of(source), static_cast<u64 *>(counts), scratch, scratch_bytes);
        return call_cub(job, iterator_of(source), static_cast<uint32_t *>(counts), scratch, scratch_bytes);
    });
}

static __global__ void add_counts(const uint32_t *counts, countbench::total_range totals)
{
    uint32_t key = whole_grid().rank;
    if (totals.holds(key) && counts[key])
        totals.add(key, counts[key]);
}

static const char *plan_cub(const count_job *job, count_plan *plan)
{
    if (!counts_wide(job) && job->events > UINT32_MAX)
        return "a 32-bit count could wrap";
    if (CUB_VERSION < 200300 && job->counters == 1 && job->events > INT32_MAX)
        return "this toolkit's CUB takes the number of keys as an int";
    // A failure here recurs in launch, which can report it.
    count(job, nullptr, nullptr, plan->scratch_bytes);
    if (plan->scratch_bytes / (counts_wide(job) ? sizeof(u64) : sizeof(uint32_t)) > INT32_MAX)
        return "CUB indexes its copies with an int and could write out of bounds";
    plan->scratch_bytes += counts_bytes(job);
    return unless_shape_given(job);
}

static int launch(const count_job *job, const count_plan *plan)
{
    size_t scratch_bytes = plan->scratch_bytes - counts_bytes(job);
    if (writes_totals(job))
        return count(job, job->totals, job->scratch, scratch_bytes);
    RETURN_IF_ERROR(zero_totals(job));
    RETURN_IF_ERROR(count(job, job->scratch, static_cast<char *>(job->scratch) + counts_bytes(job), scratch_bytes));
    return launch_kernel(add_counts, job, {uint32_t(divide_up(job->counters, 256)), 256},
                         static_cast<const uint32_t *>(job->scratch), countbench::total_range(job));
}

extern "C" const strategy strategy_cub = {
    .name = "cub",
    .family = "peer",
    .summary = "CUB's DeviceHistogram, or DeviceReduce for one counter",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_cub, &strategy_cub>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_KEY_TYPES | TAKES_ACCUMULATE,
};
