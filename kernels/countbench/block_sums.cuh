// A block_counter's sums, in the way that sum_layout chose.
#pragma once

#include "block_storage.cuh"

namespace countbench
{

template <class Total>
class block_sums : protected block_storage<Total, sum_layout>
{
    using storage = block_storage<Total, sum_layout>;
    using storage::add_to_total, storage::ref;

  protected:
    using typename storage::Amount;

    __device__ block_sums(const counter_ref<Total, sum_layout> &ref, void *memory)
        : storage(ref, memory), own(storage::kept(address_of(thread_rank() / WARP & (ref.layout.copies - 1))))
    {
    }

    __device__ __forceinline__ void take(u32 key, Amount amount)
    {
        if (key >= ref.counters || this->hold(key, amount) || amount == 0)
            return;
        if (ref.layout.cache.slots)
            sums(own).add(key, amount, [&](u32 other, Amount sum) { add_to_total(other, sum); });
        else if (!ref.layout.dense)
            this->add_as_a_warp(key, amount);
        else if (sum_frequent_keys(key, amount))
            atomicAdd(sums(own).sums + spread_over_banks(key), amount);
    }

    // The lanes' registers mostly hold one key, which may have lost its slot meanwhile.
    __device__ void take_held(entry<Amount> held)
    {
        if (held.key != NO_KEY && sum_equal_keys(held.key, held.amount))
            take(held.key, held.amount);
    }

    __device__ void merge() const
    {
        for (u32 key = thread_rank(); ref.layout.dense && key < ref.counters; key += block_size()) {
            Amount sum = 0;
            for (u32 copy = 0; copy < ref.layout.copies; copy++)
                sum += sums(address_of(copy)).sums[spread_over_banks(key)];
            if (sum != 0)
                add_to_total(key, sum);
        }
        for (u32 copy = 0; copy < ref.layout.copies; copy++)
            sums(address_of(copy)).for_each([&](u32 key, Amount sum) { add_to_total(key, sum); });
    }

  private:
    u32 own; // the address of this warp's copy

    __device__ u32 address_of(u32 copy) const { return this->base + copy * ref.layout.copy_bytes; }
    __device__ sum_cache<Amount> sums(u32 address) const
    {
        return {shared_pointer<Amount>(address), {ref.layout.cache, this->salt}};
    }
};

} // namespace countbench
