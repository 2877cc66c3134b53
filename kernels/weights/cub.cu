// The peer: CUB's radix sort of the pairs, on only the bits that a counter's index has, then its reduce-by-key. A last
// kernel adds each run's sum to its total. A miss may sort among the hits and split a run, so that add is atomic.
//
// It meets no contention, and is bound by moving the pairs once for every 8 bits of the key. Integer sums are exact.
// A float sum is rounded to double at each event, in an order that CUB does not promise.
#include "pairs.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>
#include <thrust/iterator/transform_iterator.h>

using namespace countbench;

constexpr uint64_t CHUNK_EVENTS = 1 << 27; // bounds the scratch, and lets CUB use 32-bit offsets

template <class Weight>
struct widen {
    __host__ __device__ sum_of<Weight> operator()(weight_bits<Weight> bits) const { return weight_from<Weight>(bits); }
};

// Keys that are not one array of 32-bit integers are first turned into indexes.
__global__ void decode_keys(const __grid_constant__ event_decoder decoder, uint64_t first, uint32_t events,
                            uint32_t *keys)
{
    uint32_t own = 4 * whole_grid().rank, four[4];
    if (own >= events)
        return;
    decoder.in_row<1>(four, 0, first + own, min(events - own, 4u));
    *reinterpret_cast<uint4 *>(keys + own) = {four[0], four[1], four[2], four[3]};
}

template <class Total>
__global__ void add_runs(const uint32_t *keys, const Total *sums, const uint32_t *runs, uint32_t counters,
                         Total *totals)
{
    for (uint32_t i = whole_grid().rank; i < *runs; i += whole_grid().size)
        if (keys[i] < counters)
            atomicAdd(&totals[keys[i]], sums[i]);
}

// The scratch: four arrays with an entry for each event, the number of runs, and what CUB asks for.
template <class Weight>
struct sort_buffers {
    uint32_t *keys, *sorted_keys, *runs;
    weight_bits<Weight> *sorted_weights; // so that CUB's sort is compiled once for each size
    sum_of<Weight> *sums;
    char *for_cub;
    size_t own_bytes;

    explicit sort_buffers(const count_job *job)
    {
        size_t events = std::min(job->events, CHUNK_EVENTS);
        scratch_carver carver = {job->scratch};
        carver.take(keys, events), carver.take(sorted_keys, events), carver.take(sorted_weights, events);
        carver.take(sums, events), carver.take(runs, 1), carver.take(for_cub, 0);
        own_bytes = carver.bytes;
    }
};

// Leaves each run's key and sum in the buffers. With no `for_cub`, it only raises `cub_bytes` to what CUB needs.
template <class Weight>
static int sort_and_reduce(const count_job *job, const uint32_t *keys, const weight_bits<Weight> *weights, int events,
                           sort_buffers<Weight> in, void *for_cub, size_t &cub_bytes)
{
    int bits = 32 - __builtin_clz((job->counters - 1) | 1);
    size_t sort_bytes = cub_bytes, reduce_bytes = cub_bytes;
    RETURN_IF_ERROR(cub::DeviceRadixSort::SortPairs(for_cub, sort_bytes, keys, in.sorted_keys, weights,
                                                    in.sorted_weights, events, 0, bits, stream_of(job)));
    RETURN_IF_ERROR(cub::DeviceReduce::ReduceByKey(for_cub, reduce_bytes, in.sorted_keys, in.keys,
                                                   thrust::make_transform_iterator(in.sorted_weights, widen<Weight>{}),
                                                   in.sums, in.runs, cuda::std::plus<sum_of<Weight>>{}, events,
                                                   stream_of(job)));
    cub_bytes = std::max(sort_bytes, reduce_bytes);
    return cudaSuccess;
}

static const char *plan_cub(const count_job *job, count_plan *plan)
{
    // A failure here recurs in launch, which can report it.
    with_weight_type(job, [&]<class Weight>(Weight) {
        sort_buffers<Weight> buffers(job);
        sort_and_reduce(job, nullptr, nullptr, std::min(job->events, CHUNK_EVENTS), buffers, nullptr,
                        plan->scratch_bytes);
        plan->scratch_bytes += buffers.own_bytes;
    });
    return unless_shape_given(job);
}

template <class Weight>
static int add_chunk(const count_job *job, const count_plan *plan, uint64_t first)
{
    sort_buffers<Weight> buffers(job);
    uint32_t events = std::min(job->events - first, CHUNK_EVENTS);
    pair_source<key_kinds::INTEGERS, Weight> source(job);
    const uint32_t *keys = buffers.keys;
    if (source.plain_integers && source.key_size == sizeof(uint32_t))
        keys = reinterpret_cast<const uint32_t *>(source.keys) + first;
    else
        RETURN_IF_ERROR(launch_kernel(decode_keys, job, {uint32_t(divide_up(events, 1024)), 256}, event_decoder(job),
                                      first, events, buffers.keys));
    auto *weights = static_cast<const weight_bits<Weight> *>(job->weights) + first;
    size_t cub_bytes = plan->scratch_bytes - buffers.own_bytes;
    RETURN_IF_ERROR(sort_and_reduce(job, keys, weights, events, buffers, buffers.for_cub, cub_bytes));
    return launch_kernel(add_runs<sum_of<Weight>>, job, {8 * job->device.sm_count, 256}, buffers.keys, buffers.sums,
                         buffers.runs, job->counters, totals_for(job, source));
}

static int launch(const count_job *job, const count_plan *plan)
{
    RETURN_IF_ERROR(zero_totals(job));
    for (uint64_t first = 0; first < job->events; first += CHUNK_EVENTS)
        RETURN_IF_ERROR(
            with_weight_type(job, [&]<class Weight>(Weight) { return add_chunk<Weight>(job, plan, first); }));
    return cudaSuccess;
}

extern "C" const strategy strategy_weighted_cub = {
    .name = "cub",
    .family = "peer",
    .summary = "CUB's radix sort of the pairs, then its reduce-by-key",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_cub, &strategy_weighted_cub>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ANY_PAIRS,
};
