// The peer: CUB, as shipped with the toolkit. DeviceReduce::TransformReduce for one counter (it keeps CUB's 16-byte
// loads, which a transform iterator loses), DeviceHistogram::HistogramEven for more.
//
// The histogram counts in shared memory up to 256 bins, and beyond that in a copy of all bins for each block in global
// memory, which bounds it.
#include "launch.cuh"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

struct key_at {
    key_generator generator;
    __host__ __device__ uint32_t operator()(int64_t index) const { return generator_key(&generator, index); }
};

template <class Counter>
struct one_if_hit {
    __host__ __device__ Counter operator()(uint32_t key) const { return key == 0; }
};

static const uint32_t *iterator_of(const memory_source &source)
{
    return source.keys;
}

static auto iterator_of(const generated_source &source)
{
    return thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0), key_at{source.generator});
}

// With no scratch, CUB only reports how much it needs.
static int call_cub(const count_job *job, void *scratch, size_t &scratch_bytes)
{
    return with_job_types(job, [&](auto source, auto *totals) {
        using Counter = std::remove_pointer_t<decltype(totals)>;
        if (job->counters > 1)
            return cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, iterator_of(source), totals,
                                                       int(job->counters + 1), 0u, job->counters, int64_t(job->events),
                                                       stream_of(job));
        // The narrowest offset type that holds the job is the fastest.
        using Offset = std::conditional_t<sizeof(Counter) == sizeof(uint32_t), uint32_t, uint64_t>;
        return cub::DeviceReduce::TransformReduce(scratch, scratch_bytes, iterator_of(source), totals,
                                                  Offset(job->events), cuda::std::plus<>{}, one_if_hit<Counter>{},
                                                  Counter(0), stream_of(job));
    });
}

static const char *plan_cub(const count_job *job, count_plan *plan)
{
    if (const char *unfit = unless_shape_given(job))
        return unfit;
    // A failure here recurs in launch, which can report it.
    call_cub(job, nullptr, plan->scratch_bytes);
    if (plan->scratch_bytes / counter_bytes(job->counter_type) > INT32_MAX)
        return "CUB indexes its copies with an int and could write out of bounds";
    return nullptr;
}

static int launch(const count_job *job, const count_plan *plan)
{
    size_t scratch_bytes = plan->scratch_bytes;
    return call_cub(job, job->scratch, scratch_bytes);
}

extern "C" const strategy strategy_cub = {
    .name = "cub",
    .family = "peer",
    .summary = "CUB's DeviceHistogram, or DeviceReduce for one counter",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = plan_cub,
    .launch = launch,
};
