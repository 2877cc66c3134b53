// Two routes for so few keys that the time is that of the instructions which one thread runs in turn.
//
// Exact because every update is atomic, and a key is counted in one place that belongs to its counter.
#pragma once

#include "../countbench/dense_table.cuh"
#include "one_launch.cuh"
#include "zeroing.cuh"

namespace countbench
{

struct one_block_layout {
    count_plan shape;
};

// One block has all the keys and stores its totals, so nothing needs zeroing first. A cluster zeroes them as it counts.
template <bool CLUSTER, class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    one_block_count(Source source, uint32_t events, bool accumulate, total_range totals)
{
    constexpr uint32_t IN_FLIGHT = CLUSTER ? 4 : 8;
    assume_one_dimension();
    let_next_kernel_start();
    uint32_t base = shared_address(shared_words()), lane = lane_rank();
    asm("" : "+r"(base)); // or the compiler works it out again after each branch
    dense_table<CLUSTER ? placing::SPREAD : placing::SPREAD_OUTSIDE_CLUSTERS> table = {shared_pointer(base),
                                                                                       totals.size};
    if (CLUSTER)
        start_own_zeroing(totals);
#pragma unroll 1
    for (uint32_t key = threadIdx.x; key < totals.size; key += BLOCK_MAX)
        table[key] = 0;
    __syncthreads();
    team readers = CLUSTER ? whole_grid() : team{threadIdx.x, BLOCK_MAX};
#pragma unroll 1
    for (uint32_t first = (readers.rank - lane) * IN_FLIGHT + lane; first < events; first += IN_FLIGHT * readers.size)
        for_single_keys<IN_FLIGHT>(source, first, events, [&](uint32_t key) { table.add(key); });
    __syncthreads();
    if (CLUSTER)
        await_own_zeroing();
#pragma unroll 1
    for (uint32_t key = threadIdx.x; key < totals.size; key += BLOCK_MAX)
        if (uint32_t found = table[key]; !CLUSTER && !accumulate)
            totals.store(key, found);
        else if (found)
            totals.add(key, found);
}

template <class Source>
int count_by(const count_job *job, const one_block_layout &layout, Source source)
{
    auto *kernel = layout.shape.blocks > 1 ? one_block_count<true, Source> : one_block_count<false, Source>;
    return launch_cluster(kernel, job, layout.shape, source, uint32_t(job->events), job->accumulate, total_range(job));
}

struct aggregated_layout {
    static constexpr uint32_t SLOTS_A_THREAD = 4, BYTES_A_THREAD = (2 + SLOTS_A_THREAD) * sizeof(uint32_t);
    count_plan shape;
};

// A key for each thread, on any number of counters. The last thread to claim its key's slot owns that key, and adds for
// all in the block that have it; the others add their own.
template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX) aggregated_count(Source source, uint32_t events, total_range totals)
{
    assume_one_dimension();
    let_next_kernel_start();
    uint32_t me = threadIdx.x, key;
    for_single_keys<1>(source, whole_grid().rank, events, [&](uint32_t mine) { key = mine; });
    uint32_t *keys = shared_words(), *counts = keys + blockDim.x, *owners = counts + blockDim.x;
    uint32_t slot = generator_scale(key * (block_salt() | 1), aggregated_layout::SLOTS_A_THREAD * blockDim.x);
    keys[me] = key, counts[me] = 0;
    if (!repeats_neighbour(key))
        atomicExch(&owners[slot], me);
    __syncthreads();
    uint32_t owner = owners[slot];
    atomicAdd(&counts[keys[owner] == key ? owner : me], 1);
    __syncthreads();
    uint32_t count = counts[me];
    await_earlier_kernel();
    if (count)
        totals.add(key, count);
}

template <class Source>
int count_by(const count_job *job, const aggregated_layout &layout, Source source)
{
    return zero_and_overlap(aggregated_count<Source>, job, layout.shape, source, uint32_t(job->events),
                            total_range(job));
}

} // namespace countbench
