// Sums of weights for the keys that a block meets often, in shared memory. As in count_cache.cuh, a new key may take a
// slot at any time, and no thread ever waits for another.
//
// A sum does not fit in one word with its tag. So a thread pins the tag's word while it adds, and a slot changes hands
// only while nobody has it pinned. During the change its tag is 0, which no key has.
#pragma once

#include "peers.cuh"
#include "slot_hash.cuh"

namespace countbench
{

// Shared memory adds these types by compare-and-swap, which lanes with one key retry in turn. Matching keys takes as
// long as several retries, so this is sum_equal_keys only if some lane finds its key in another, which it picks by
// chance.
template <class Sum>
__device__ __forceinline__ bool sum_frequent_keys(u32 key, Sum &amount)
{
    u32 together = __activemask();
    bool meets = __shfl_xor_sync(together, key, chance() / (ALWAYS / WARP + 1)) == key;
    return !__any_sync(together, meets) || sum_equal_keys(key, amount);
}

template <class Sum>
struct sum_cache {
    static constexpr u32 TAG_BITS_MAX = 20, SLOT_BYTES = sizeof(Sum) + sizeof(u32);
    Sum *sums; // the caller's, at zero; the words follow them
    slot_hash hash;

    // Whatever must go on is given to spill(key, sum): this entry, or the one that gave up its slot.
    template <class Spill>
    __device__ __forceinline__ void add(u32 key, Sum amount, Spill spill) const
    {
        u32 tag = hash.tag_of(key) + 1, slot = hash.slot_of(key), *word = words() + slot, seen = peek(word);
        bool holds = seen % PIN == tag, vacant = !(seen % PIN);
        bool claims = !holds & (seen < PIN) & (vacant | (chance() < ALWAYS / 16));
        // A frequent key that is about to get its slot would otherwise go on to its total from every lane.
        if ((holds | vacant | claims) && !sum_frequent_keys(key, amount))
            return;
        if (claims && claim(word, seen)) {
            amount = exchange(sums + slot, amount), key = hash.key_of(slot, seen - 1);
            unpin(word, tag);
        } else if (holds | vacant) {
            if (pin(word) % PIN == tag)
                atomicAdd(sums + slot, amount), amount = 0;
            unpin(word, 0);
        }
        if (amount != 0)
            spill(key, amount);
    }

    // For the whole block, after a barrier: calls visit(key, sum) for each sum that is not 0.
    template <class Visit>
    __device__ void for_each(Visit visit) const
    {
        for (u32 slot = thread_rank(); slot < hash.format.slots; slot += block_size())
            if (Sum sum = sums[slot]; sum != 0)
                visit(hash.key_of(slot, words()[slot] - 1), sum);
    }

  private:
    static constexpr u32 PIN = 2 << TAG_BITS_MAX; // which leaves room for one from every thread of a block

    __device__ u32 *words() const { return reinterpret_cast<u32 *>(sums + hash.format.slots); }

    // Pins the word and takes its tag away, if it still is as it was seen.
    static __device__ bool claim(u32 *word, u32 seen)
    {
        u32 found;
        asm volatile("atom.acquire.cta.shared.cas.b32 %0, [%1], %2, %3;"
                     : "=r"(found)
                     : "r"(shared_address(word)), "r"(seen), "r"(PIN)
                     : "memory");
        return found == seen;
    }

    static __device__ u32 pin(u32 *word)
    {
        u32 found;
        asm volatile("atom.acquire.cta.shared.add.u32 %0, [%1], %2;"
                     : "=r"(found)
                     : "r"(shared_address(word)), "r"(PIN)
                     : "memory");
        return found;
    }

    static __device__ void unpin(u32 *word, u32 new_tag)
    {
        asm volatile("red.release.cta.shared.add.u32 [%0], %1;" ::"r"(shared_address(word)), "r"(new_tag - PIN)
                     : "memory");
    }

    template <class Other>
    static __device__ Other exchange(Other *sum, Other value)
    {
        return atomicExch(sum, value);
    }
    static __device__ double exchange(double *sum, double value)
    {
        return __longlong_as_double(atomicExch(reinterpret_cast<u64 *>(sum), __double_as_longlong(value)));
    }
};

} // namespace countbench
