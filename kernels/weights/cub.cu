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

constexpr uint64_t CHUNK_EVENTS = 1 << 27; // bounds the scratch, and lets CUB use 32-bit offsets

template <class Total>
struct widen {
    __host__ __device__ Total operator()(uint32_t bits) const { return weight_as<Total>(bits); }
};

// Keys that are not 32-bit integers are first turned into indexes.
__global__ void decode_keys(pair_source<ANY_KEYS> source, uint32_t events, uint32_t *keys)
{
    uint32_t first = 4 * whole_grid().rank;
    if (first >= events)
        return;
    loaded_quad loaded;
    source.load_keys_singly(loaded, first, min(events - first, 4u));
    pair_quad quad = source.decode(loaded);
    *reinterpret_cast<uint4 *>(keys + first) = {quad.keys[0], quad.keys[1], quad.keys[2], quad.keys[3]};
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
template <class Total>
struct sort_buffers {
    uint32_t *keys, *sorted_keys, *sorted_weights, *runs;
    Total *sums;
    void *for_cub;
    size_t own_bytes;

    explicit sort_buffers(const count_job *job)
    {
        size_t words = round_up(std::min(job->events, CHUNK_EVENTS), 64);
        auto at = [&](size_t word) { return reinterpret_cast<uint32_t *>(uintptr_t(job->scratch) + 4 * word); };
        keys = at(0), sorted_keys = at(words), sorted_weights = at(2 * words), runs = at(5 * words);
        sums = reinterpret_cast<Total *>(at(3 * words));
        for_cub = at(5 * words + 64);
        own_bytes = 4 * (5 * words + 64);
    }
};

// Leaves each run's key and sum in the buffers. With no `for_cub`, it only raises `cub_bytes` to what CUB needs.
template <class Total>
static int sort_and_reduce(const count_job *job, const uint32_t *keys, const uint32_t *weights, int events,
                           sort_buffers<Total> in, void *for_cub, size_t &cub_bytes)
{
    int bits = 32 - __builtin_clz((job->counters - 1) | 1);
    size_t sort_bytes = cub_bytes, reduce_bytes = cub_bytes;
    RETURN_IF_ERROR(cub::DeviceRadixSort::SortPairs(for_cub, sort_bytes, keys, in.sorted_keys, weights,
                                                    in.sorted_weights, events, 0, bits, stream_of(job)));
    RETURN_IF_ERROR(cub::DeviceReduce::ReduceByKey(for_cub, reduce_bytes, in.sorted_keys, in.keys,
                                                   thrust::make_transform_iterator(in.sorted_weights, widen<Total>{}),
                                                   in.sums, in.runs, cuda::std::plus<Total>{}, events, stream_of(job)));
    cub_bytes = std::max(sort_bytes, reduce_bytes);
    return cudaSuccess;
}

static const char *plan_cub(const count_job *job, count_plan *plan)
{
    // A failure here recurs in launch, which can report it.
    with_weighted_totals(job, [&]<class Total>(Total *) {
        sort_buffers<Total> buffers(job);
        sort_and_reduce(job, nullptr, nullptr, std::min(job->events, CHUNK_EVENTS), buffers, nullptr,
                        plan->scratch_bytes);
        plan->scratch_bytes += buffers.own_bytes;
        return 0;
    });
    return unless_shape_given(job);
}

template <class Total>
static int add_chunk(const count_job *job, const count_plan *plan, uint64_t first, Total *totals)
{
    sort_buffers<Total> buffers(job);
    count_job chunk = *job;
    chunk.typed_keys = static_cast<const char *>(job->typed_keys) + first * key_bytes(job->key_type);
    chunk.events = std::min(job->events - first, CHUNK_EVENTS);
    const uint32_t *keys = chunk.keys, *weights = static_cast<const uint32_t *>(job->weights) + first;
    if (job->key_type != KEY_U32 && job->key_type != KEY_I32) {
        RETURN_IF_ERROR(launch_kernel(decode_keys, job, {uint32_t(divide_up(chunk.events, 1024)), 256},
                                      pair_source<ANY_KEYS>(&chunk), uint32_t(chunk.events), buffers.keys));
        keys = buffers.keys;
    }
    size_t cub_bytes = plan->scratch_bytes - buffers.own_bytes;
    RETURN_IF_ERROR(sort_and_reduce(job, keys, weights, chunk.events, buffers, buffers.for_cub, cub_bytes));
    return launch_kernel(add_runs<Total>, job, {8 * job->device.sm_count, 256}, buffers.keys, buffers.sums,
                         buffers.runs, job->counters, totals);
}

static int launch(const count_job *job, const count_plan *plan)
{
    RETURN_IF_ERROR(zero_totals(job));
    for (uint64_t first = 0; first < job->events; first += CHUNK_EVENTS)
        RETURN_IF_ERROR(with_weighted_totals(job, [&](auto *totals) { return add_chunk(job, plan, first, totals); }));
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
