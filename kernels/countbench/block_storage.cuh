// What the counts and the sums of a block_counter share: its shared memory, the way to the totals, and a register.
#pragma once

#include "counter_ref.cuh"

namespace countbench
{

template <class Total, class Layout>
class block_storage
{
  protected:
    using Amount = typename total_traits<Total>::type;
    const counter_ref<Total, Layout> ref;
    u32 base, salt;
    entry<Amount> held = {NO_KEY, 0};

    __device__ block_storage(const counter_ref<Total, Layout> &ref, void *storage) : ref(ref)
    {
        meet();
        u32 mixed = (block_rank() + 1) * GOLDEN;
        base = kept(shared_address(storage)), salt = kept((mixed ^ mixed >> 15) * GOLDEN);
        clear();
    }

    // For a whole warp with one value: that value. The compiler then knows that it is the same in all lanes, but not
    // what it is, so it keeps it in a register and does not work it out at each add.
    static __device__ u32 kept(u32 value) { return __shfl_sync(ALL_LANES, value + lane_rank(), 0); }

    template <class Element = u32>
    __device__ Element *at(u32 offset) const
    {
        return shared_pointer<Element>(base + offset);
    }

    // A thread that has returned would leave its share undone. Stopping the kernel is better than a wrong total.
    static __device__ void meet()
    {
        if (u32(__syncthreads_count(true)) != block_size())
            __trap();
    }

    __device__ void clear() const
    {
        for (u32 offset = thread_rank() * sizeof(u32); offset < ref.layout.bytes; offset += block_size() * sizeof(u32))
            *at(offset) = 0;
        __syncthreads();
    }

    __device__ void add_to_total(u32 key, Amount amount) const
    {
        Amount *total = reinterpret_cast<Amount *>(ref.totals) + key;
        __builtin_assume(__isGlobal(total));
        atomicAdd(total, amount);
    }

    __device__ void add_as_a_warp(u32 key, Amount amount) const
    {
        if (sum_equal_keys(key, amount))
            add_to_total(key, amount);
    }

    // Lanes with one key take turns at an atomic, so the first key that comes twice in a row stays in a register.
    // Returns whether this is that key.
    __device__ __forceinline__ bool hold(u32 key, Amount amount)
    {
        bool same = key == held.key;
        held.key = held.amount == 0 ? key : held.key;
        if (same)
            held.amount += amount;
        return same;
    }

    // Empties the register. With nothing in it, the key is a miss.
    __device__ entry<Amount> release()
    {
        entry<Amount> released = {held.amount != 0 ? held.key : NO_KEY, held.amount};
        held = {NO_KEY, 0};
        return released;
    }
};

} // namespace countbench
