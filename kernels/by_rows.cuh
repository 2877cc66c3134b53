// Many keys on many counters: narrow counters where wide enough ones fit, and otherwise partition.
//
// In between, fields of 3 or 4 bits beat partition only if the keys are scattered, so that few fields fill up. There a
// sample decides, on the device. Its places differ at each launch, so no stream can count on misleading it.
#pragma once

#include "partition.cuh"
#include "shared_packed.cuh"
#include "typed_source.cuh"

constexpr uint32_t SAMPLED_KEYS = 8 * BLOCK_MAX;

// Whether a sample has about as few repeats as uniform keys would.
template <class Source>
__device__ bool is_scattered(const Source &source, uint32_t counters)
{
    __shared__ uint32_t seen[SAMPLED_KEYS];
    uint64_t stretch = source.quads / BLOCK_MAX;
    uint64_t q = threadIdx.x * stretch + __umul64hi(u64(generator_random(clock() + threadIdx.x)) << 32, stretch);
    uint4 quads[] = {padded_quad(source, q), padded_quad(source, q + 1)};
    for (uint32_t i = threadIdx.x; i < SAMPLED_KEYS; i += BLOCK_MAX)
        seen[i] = KEY_MISS;
    __syncthreads();
    uint32_t repeats = 0;
#pragma unroll
    for (uint32_t i = 0; i < 8; i++)
        if (uint32_t key = one_of(quads[i / 4], i); key_cache::repeats_neighbour(key))
            repeats += key < counters;
        else if (key < counters)
            repeats += atomicExch(&seen[generator_scale(generator_random(key), SAMPLED_KEYS)], key) == key;
    return block_sum(repeats) <= 16 + SAMPLED_KEYS * SAMPLED_KEYS / 2 / counters;
}

// Block 0 samples while the others zero.
template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    zero_and_sample(Source source, uint32_t counters, bool *scattered, zeroing zeroed)
{
    let_next_kernel_start();
    if (blockIdx.x)
        return zeroed.run({whole_grid().rank - BLOCK_MAX, whole_grid().size - BLOCK_MAX});
    bool verdict = is_scattered(source, counters);
    if (threadIdx.x == 0)
        *scattered = verdict;
}

struct rows_layout {
    bool packs, partitions, fits;
    packed_layout packed;
    partition_layout partition;
    bool *scattered; // where it may do either
    size_t zeroed_bytes, scratch_bytes;
};

inline rows_layout rows_lay_out(const count_job *job, void *scratch)
{
    rows_layout layout = {};
    // Each bit less doubles a frequent key's carries. Those of scattered keys do not queue.
    packed_layout fields = packed_lay_out(job, 1, nullptr);
    bool any_keys = fields.windows == 1 && fields.bits >= 5;
    layout.packed = packed_lay_out(job, !any_keys ? 1 : fields.bits == 5 ? 4 * CARRY_COPIES : CARRY_COPIES, scratch);
    // Packing saves and sums all of shared memory, which takes as long as sorting two keys for each word.
    layout.packs = !packed_obstacle(job, layout.packed) && layout.packed.windows <= 2 &&
                   job->events / job->device.sm_count >= 2 * layout.packed.windows * layout.packed.window_words;
    layout.partitions = !layout.packs || !any_keys;
    if (layout.packs)
        layout.zeroed_bytes = layout.packed.zeroed_bytes, layout.scratch_bytes = layout.packed.scratch_bytes;
    layout.fits = layout.packs;
    if (!layout.partitions)
        return layout;
    // The parts that start at zero lie together. The rest is shared, since only one of the two will use it.
    layout.partition = partition_lay_out(job, reinterpret_cast<void *>(uintptr_t(scratch) + layout.zeroed_bytes));
    layout.fits = !partition_obstacle(job, layout.partition);
    layout.packed.words = layout.partition.segments;
    scratch_carver carver = {scratch, std::max(layout.scratch_bytes + layout.partition.zeroed_bytes,
                                               layout.zeroed_bytes + layout.partition.scratch_bytes)};
    if (layout.packs)
        carver.take(layout.scattered, 1);
    layout.zeroed_bytes += layout.partition.zeroed_bytes;
    layout.scratch_bytes = carver.bytes;
    return layout;
}

template <unsigned SOURCES>
int rows_launch(const count_job *job, const rows_layout &layout)
{
    return with_source<SOURCES & ~STORED_NARROW>(job, [&]<class Source>(Source source) -> int {
        if (layout.scattered)
            RETURN_IF_ERROR(launch_kernel(zero_and_sample<Source>, job, {1 + job->device.sm_count, BLOCK_MAX}, source,
                                          job->counters, layout.scattered, zeroing(job, layout.zeroed_bytes)));
        else
            RETURN_IF_ERROR(launch_zeroing(job, layout.zeroed_bytes));
        if (layout.packs)
            RETURN_IF_ERROR(packed_launch(job, layout.packed, source, layout.scattered));
        return layout.partitions ? partition_launch(job, layout.partition, source, layout.scattered) : cudaSuccess;
    });
}
