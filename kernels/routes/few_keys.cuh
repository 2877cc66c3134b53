// The routes for so few keys that the time is that of the instructions which one thread runs in turn.
//
// The kernels' small arguments come first, so that all which they use arrives in one line of the constant cache.
//
// Exact because every update is atomic, and a key is counted in one place that belongs to its counter.
#pragma once

#include "../countbench/dense_table.cuh"
#include "one_launch.cuh"
#include "zeroing.cuh"

namespace countbench
{

struct one_launch_layout {
    route kind;      // ONE_BLOCK, ONE_CLUSTER or LONE_WINDOWS
    uint32_t window; // the counters that a block holds
    count_plan shape;
};

// A lone block reads all the keys and stores the totals of its window, so nothing needs zeroing first. A cluster shares
// the keys, and zeroes the totals as it counts.
template <route KIND, class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    one_launch_count(total_range all, uint32_t events, uint32_t window, bool accumulate, bool overlaps, Source source)
{
    constexpr bool CLUSTER = KIND == route::ONE_CLUSTER;
    constexpr uint32_t IN_FLIGHT = CLUSTER ? 4 : 8;
    start_first_kernel(overlaps);
    total_range totals = KIND == route::LONE_WINDOWS ? all.part(blockIdx.x * window, window) : all;
    uint32_t lowest = KIND == route::LONE_WINDOWS ? totals.first : 0;
    uint32_t lane = lane_rank();
    dense_table<CLUSTER ? placing::SPREAD : placing::SPREAD_OUTSIDE_CLUSTERS> table = {held_shared_at(0), totals.size};
    if (CLUSTER)
        start_own_zeroing(totals);
#pragma unroll 1
    for (uint32_t key = threadIdx.x; key < totals.size; key += BLOCK_MAX)
        table[key] = 0;
    __syncthreads();
    team readers = CLUSTER ? whole_grid() : team{threadIdx.x, BLOCK_MAX};
#pragma unroll 1
    for (uint32_t first = (readers.rank - lane) * IN_FLIGHT + lane; first < events; first += IN_FLIGHT * readers.size)
        for_single_keys<IN_FLIGHT>(source, first, events, [&](uint32_t key) { table.add(key - lowest); });
    __syncthreads();
    if (CLUSTER)
        await_own_zeroing();
#pragma unroll 1
    for (uint32_t key = threadIdx.x; key < totals.size; key += BLOCK_MAX)
        if (uint32_t found = table[key]; !CLUSTER && !accumulate)
            totals.store(lowest + key, found);
        else if (found)
            totals.add(lowest + key, found);
}

template <class Source>
int count_by(const count_job *job, const one_launch_layout &layout, Source source)
{
    auto *kernel = layout.kind == route::ONE_BLOCK     ? one_launch_count<route::ONE_BLOCK, Source>
                   : layout.kind == route::ONE_CLUSTER ? one_launch_count<route::ONE_CLUSTER, Source>
                                                       : one_launch_count<route::LONE_WINDOWS, Source>;
    return launch_alone(kernel, job, layout.shape, layout.kind == route::ONE_CLUSTER, total_range(job),
                        uint32_t(job->events), layout.window, job->accumulate, job->host_bound, source);
}

struct aggregated_layout {
    static constexpr uint32_t SLOTS_A_KEY = 4, BYTES_A_KEY = (2 + SLOTS_A_KEY) * sizeof(uint32_t);
    static constexpr uint32_t DECODED_KEYS = 4; // for a thread of a decoded_source, which is slow over single ones
    count_plan shape;
};

// A key or a few for each thread, on any number of counters. The last to claim its slot owns that key, and adds for all
// in the block that are equal to it; the others add their own.
template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    aggregated_count(total_range totals, uint32_t events, bool overlaps, Source source)
{
    constexpr int N = std::is_same_v<Source, decoded_source<>> ? aggregated_layout::DECODED_KEYS : 1;
    start_first_kernel(overlaps);
    uint32_t mine[N], read = 0, all = N * blockDim.x, lane = N > 1 ? lane_rank() : 0;
    for_single_keys<N>(source, (whole_grid().rank - lane) * N + lane, events,
                       [&](uint32_t key) { mine[read++] = key; });
    uint32_t *keys = shared_words(), *counts = keys + all, *owners = counts + all;
    auto me = [](int k) { return k * blockDim.x + threadIdx.x; };
    uint32_t slots[N];
    FOR_BATCH(k) slots[k] = generator_scale(mine[k] * (block_salt() | 1), aggregated_layout::SLOTS_A_KEY * all);
    FOR_BATCH(k)
    {
        keys[me(k)] = mine[k], counts[me(k)] = 0;
        if (!repeats_neighbour(mine[k]))
            atomicExch(&owners[slots[k]], me(k));
    }
    __syncthreads();
    FOR_BATCH(k)
    {
        uint32_t owner = owners[slots[k]];
        atomicAdd(&counts[keys[owner] == mine[k] ? owner : me(k)], 1);
    }
    __syncthreads();
    uint32_t found[N];
    FOR_BATCH(k) found[k] = counts[me(k)];
    await_earlier_kernel();
    FOR_BATCH(k) if (found[k]) totals.add(mine[k], found[k]);
}

template <class Source>
int count_by(const count_job *job, const aggregated_layout &layout, Source source)
{
    auto *kernel = aggregated_count<Source>;
    uint32_t events = job->events;
    return job->accumulate ? launch_with({overlap_of_first(kernel, job)}, kernel, job, layout.shape, total_range(job),
                                         events, job->host_bound, source)
                           : zero_and_overlap(kernel, job, layout.shape, total_range(job), events, false, source);
}

} // namespace countbench
