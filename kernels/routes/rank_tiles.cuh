// Ranks in any order: each block ranks a tile in shared memory, and reserves each key's ranks with one global atomic.
//
// Exact because the atomics in shared memory number a tile's events of one key from 0, and the global atomic gives
// that tile as many ranks as no other has.
#pragma once

#include "rank_arrays.cuh"
#include "zeroing.cuh"

namespace countbench
{

struct rank_tiles_layout {
    // Only with FEW_KEYS can there be too little shared memory for all the counters. A thread has the registers for
    // MOST_KEYS only if neither keys nor ranks are 64 bits.
    static constexpr uint32_t FEW_KEYS = 4, MANY_KEYS = 16, MOST_KEYS = 32;
    count_plan shape;
    uint32_t keys_a_thread;
    bool zeroes; // a block that is alone can zero the totals itself, which saves a launch
};

template <class Rank, int KEYS>
__global__ void __launch_bounds__(BLOCK_MAX, 1) rank_tiles(rank_arrays arrays, uint32_t shared_bytes, uint32_t unzeroed)
{
    assume_one_dimension();
    Rank *totals = static_cast<Rank *>(arrays.totals.values), ranks[KEYS];
    uint32_t keys[KEYS];
    if constexpr (KEYS == rank_tiles_layout::MOST_KEYS)
        __builtin_assume(arrays.key_size != sizeof(u64));
    arrays.load(first_of_thread<KEYS>(), keys);
#pragma unroll 1
    for (uint32_t key = threadIdx.x; key < unzeroed; key += blockDim.x)
        totals[key] = 0;
    await_earlier_kernel();
    if constexpr (KEYS == rank_tiles_layout::FEW_KEYS)
        block_ranker(totals, arrays.counters, shared_words(), shared_bytes).rank(keys, ranks);
    else
        block_ranker(totals, arrays.counters, shared_words()).rank(keys, ranks);
    arrays.store_as<Rank>(first_of_thread<KEYS>(), ranks);
}

inline int rank_by(const count_job *job, const rank_tiles_layout &layout)
{
    using Layout = rank_tiles_layout;
    return with_totals(job, [&]<class Rank>(Rank *) {
        auto kernel = layout.keys_a_thread == Layout::MOST_KEYS   ? rank_tiles<uint32_t, Layout::MOST_KEYS>
                      : layout.keys_a_thread == Layout::MANY_KEYS ? rank_tiles<Rank, Layout::MANY_KEYS>
                                                                  : rank_tiles<Rank, Layout::FEW_KEYS>;
        uint32_t shared_bytes = layout.shape.shared_bytes;
        if (layout.zeroes)
            return launch_kernel(kernel, job, layout.shape, rank_arrays(job), shared_bytes, job->counters);
        return zero_and_overlap(kernel, job, layout.shape, rank_arrays(job), shared_bytes, 0u);
    });
}

} // namespace countbench
