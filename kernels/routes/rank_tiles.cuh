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
    static constexpr uint32_t FEW_KEYS = 4, MANY_KEYS = 16;
    count_plan shape; // with too little shared memory for all the counters, the keys are hashed, and must be FEW_KEYS
    uint32_t keys_a_thread, ahead;
};

// A block that is alone zeroes the first `unzeroed` totals itself, which saves a launch.
template <class Rank, int KEYS>
__global__ void __launch_bounds__(BLOCK_MAX, 1)
    rank_tiles(rank_arrays arrays, uint32_t shared_bytes, uint32_t unzeroed, uint32_t ahead)
{
    assume_one_dimension();
    Rank *totals = static_cast<Rank *>(arrays.totals.values), ranks[KEYS];
    uint32_t keys[KEYS];
    arrays.load(first_of_thread<KEYS>(), keys);
    if (ahead)
        arrays.prefetch(first_of_thread<KEYS>() - lane_rank() + ahead, KEYS * WARP);
#pragma unroll 1
    for (uint32_t key = threadIdx.x; key < unzeroed; key += blockDim.x)
        totals[key] = 0;
    await_earlier_kernel();
    if constexpr (KEYS == rank_tiles_layout::MANY_KEYS)
        block_ranker(totals, arrays.counters, shared_words()).rank(keys, ranks);
    else
        block_ranker(totals, arrays.counters, shared_words(), shared_bytes).rank(keys, ranks);
    arrays.store_as<Rank>(first_of_thread<KEYS>(), ranks);
}

inline int rank_by(const count_job *job, const rank_tiles_layout &layout)
{
    return with_totals(job, [&]<class Rank>(Rank *) {
        auto kernel = layout.keys_a_thread == layout.MANY_KEYS ? rank_tiles<Rank, rank_tiles_layout::MANY_KEYS>
                                                               : rank_tiles<Rank, rank_tiles_layout::FEW_KEYS>;
        uint32_t shared_bytes = layout.shape.shared_bytes;
        if (layout.shape.blocks == 1 && !job->accumulate && job->counters <= 16 * layout.shape.block)
            return launch_kernel(kernel, job, layout.shape, rank_arrays(job), shared_bytes, job->counters, 0u);
        return zero_and_overlap(kernel, job, layout.shape, rank_arrays(job), shared_bytes, 0u, layout.ahead);
    });
}

} // namespace countbench
