// Counting inside your own kernel, on any number of counters. docs/in-kernel.md is the guide.
//
//     __global__ void transport(countbench::counter_ref<uint32_t> cells)
//     {
//         extern __shared__ char storage[];                   // cells.shared_bytes() of it
//         countbench::block_counter counter(cells, storage);  // every thread of the block
//         while (alive)
//             counter.add(cell);                              // any thread, anywhere; or add(cell, weight)
//         counter.flush();                                    // every thread of the block
//     }
//
// An event passes these in turn, until one takes it: a register for a key that the thread repeats; the block's table
// or cache in shared memory (counter_ref.cuh says which); the log; a global atomic.
//
// Nothing in `add` loops over an atomic. The compiler lets the other lanes run ahead of such a loop, and the caller's
// warp would then stay split.
#pragma once

#include "block_counts.cuh"
#include "block_sums.cuh"
#include "ranks.cuh"
#include "ranks_in_order.cuh"

#ifndef __CUDACC_RTC__
#include "counter_launch.cuh"
#endif

namespace countbench
{

template <class Total, class Layout>
struct block_tables {
    using type = block_counts<Total, Layout>;
};
template <class Total>
struct block_tables<Total, sum_layout> {
    using type = block_sums<Total>;
};

template <class Total, class Layout>
class block_counter : block_tables<Total, Layout>::type
{
    using tables = typename block_tables<Total, Layout>::type;
    using typename tables::Amount;

  public:
    // Every thread of the block makes one. It passes barriers, so `storage` may have had another use until now.
    __device__ block_counter(const counter_ref<Total, Layout> &ref, void *storage) : tables(ref, storage) {}

    block_counter(const block_counter &) = delete; // a copy would count the frequent key again

    // A key below 0 or past the counters is a miss.
    template <class Key>
    __device__ __forceinline__ void add(Key key, Total weight = 1)
    {
        static_assert(Key(1) == Key(1.5), "a key is an integer");
        this->take(sizeof key > sizeof(u32) && u64(key) >> 32 ? NO_KEY : u32(key), Amount(weight));
    }

    // Every thread of the block calls it. The totals then have all that the block added. The counter can go on, or the
    // storage can be put to another use.
    __device__ void flush()
    {
        this->take_held(this->release());
        this->meet();
        this->merge();
        __syncthreads();
        this->clear();
    }
};

} // namespace countbench
