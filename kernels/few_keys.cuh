// Two kernels for so few keys that the time is that of the instructions which one thread runs in turn. They therefore
// read single keys, and have no loose ends to deal with.
//
// Exact because every update is atomic, and a key is counted in one place that belongs to its counter.
#pragma once

#include "banks.cuh"
#include "key_cache.cuh"
#include "typed_source.cuh"
#include "zeroing.cuh"

// Calls visit(key) for keys `first`, `first` + 32 and so on, once all are being loaded. Past the end they are misses.
template <int KEYS, class Source, class Visit>
__device__ __forceinline__ void for_single_keys(const Source &source, uint32_t first, uint32_t events, Visit visit)
{
    int left = events - first;
    if constexpr (std::is_same_v<Source, generated_source>) {
#pragma unroll
        for (int i = 0; i < KEYS * int(WARP); i += WARP)
            visit(i < left ? generator_key(&source.generator, first + i) : KEY_MISS);
    } else {
        auto *from = source.keys + first;
        asm("" : "+l"(from));         // or the compiler works out each address from the start
        using Key = decltype(+*from); // an int for narrower keys, so that there is room for a miss
        const Key miss = std::is_floating_point_v<Key> ? Key(__int_as_float(-1)) : Key(-1);
        Key loaded[KEYS];
#pragma unroll
        for (int i = 0; i < KEYS; i++)
            loaded[i] = i * int(WARP) < left ? __ldg(from + i * WARP) : miss;
#pragma unroll
        for (Key key : loaded)
            if constexpr (decoding<Source>)
                visit(source.decoder(key));
            else
                visit(key);
    }
}

// One block has all the keys and stores its totals, so nothing needs zeroing first. Misses go to a spare counter.
template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    one_block_count(Source source, uint32_t events, bool accumulate, ranged_totals totals)
{
    constexpr uint32_t IN_FLIGHT = 8;
    let_next_kernel_start();
    uint32_t *counts = shared_words();
#pragma unroll 1
    for (uint32_t i = threadIdx.x; i < totals.size; i += BLOCK_MAX)
        counts[spread_over_banks(i)] = 0;
    __syncthreads();
    uint32_t base = shared_address(counts), lane = threadIdx.x % WARP;
    asm("" : "+r"(base)); // or the compiler works it out again after each branch
#pragma unroll 1
    for (uint32_t first = (threadIdx.x - lane) * IN_FLIGHT + lane; first < events; first += IN_FLIGHT * BLOCK_MAX)
        for_single_keys<IN_FLIGHT>(source, first, events,
                                   [&](uint32_t key) { atomicAdd(spread_word(base, min(key, totals.size)), 1); });
    __syncthreads();
#pragma unroll 1
    for (uint32_t i = threadIdx.x; i < totals.size; i += BLOCK_MAX)
        if (uint32_t found = counts[spread_over_banks(i)]; !accumulate)
            totals.store(i, found);
        else if (found)
            totals.add(i, found);
}

// For as long as one block is done in the time that it would take to zero the totals for more.
inline bool one_block_pays(const count_job *job)
{
    return job->counters <= 4096 && job->events <= (slow_to_decode(job->key_type) ? 8192 : 16384);
}

inline count_plan one_block_shape(const count_job *job)
{
    return {1, BLOCK_MAX, round_up(job->counters + 1, WARP) * sizeof(uint32_t)};
}

template <unsigned SOURCES>
int one_block_launch(const count_job *job)
{
    return with_source<SOURCES>(job, [&]<class Source>(Source source) {
        return launch_kernel(one_block_count<Source>, job, one_block_shape(job), source, uint32_t(job->events),
                             job->accumulate, ranged_totals(job));
    });
}

constexpr uint32_t OWNER_SLOTS_A_THREAD = 4;

// A key for each thread, on any number of counters. The last thread to claim its key's slot owns that key, and adds for
// all in the block that have it; the others add their own. Each block has its own hash, as in key_cache.cuh.
template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX) owners_count(Source source, uint32_t events, ranged_totals totals)
{
    let_next_kernel_start();
    uint32_t me = threadIdx.x, key;
    for_single_keys<1>(source, whole_grid().rank, events, [&](uint32_t mine) { key = mine; });
    uint32_t *keys = shared_words(), *counts = keys + blockDim.x, *owners = counts + blockDim.x;
    uint32_t slot = generator_scale(key * (generator_random(blockIdx.x) | 1), OWNER_SLOTS_A_THREAD * blockDim.x);
    keys[me] = key, counts[me] = 0;
    if (!key_cache::repeats_neighbour(key))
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

inline bool owners_fit(const count_job *job)
{
    return job->events <= BLOCK_MAX * job->device.sm_count;
}

inline count_plan owners_shape(const count_job *job)
{
    uint32_t block = std::max<uint64_t>(round_up(divide_up(job->events, job->device.sm_count), WARP), 128);
    return {uint32_t(std::max<uint64_t>(divide_up(job->events, block), 1)), block,
            (2 + OWNER_SLOTS_A_THREAD) * block * sizeof(uint32_t)};
}

template <unsigned SOURCES>
int owners_launch(const count_job *job)
{
    return with_source<SOURCES>(job, [&]<class Source>(Source source) {
        return zero_and_overlap(owners_count<Source>, job, owners_shape(job), source, uint32_t(job->events),
                                ranged_totals(job));
    });
}
