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

template <class Sum>
struct sum_cache {
    static constexpr u32 TAG_BITS_MAX = 20, SLOT_BYTES = sizeof(Sum) + sizeof(u32);
    Sum *sums; // the caller's, at zero; the words follow them
    slot_hash hash;

    // Returns what must go on instead: nothing (0), or this entry. One that gives up its slot goes to evict(key, sum).
    template <class Evict>
    __device__ __forceinline__ entry<Sum> add(u32 key, Sum amount, Evict evict) const
    {
        u32 tag = hash.tag_of(key) + 1, slot = hash.slot_of(key), *word = words() + slot, seen = peek(word);
        if (seen % PIN != tag && (!seen || (seen < PIN && now_and_then<8>()))) {
            if (atomicCAS(word, seen, PIN) == seen) {
                __threadfence_block();
                Sum old = seen ? take(sums + slot) : 0;
                __threadfence_block();
                atomicAdd(word, tag - PIN);
                if (old != 0)
                    evict(hash.key_of(slot, seen - 1), old);
            }
            seen = peek(word);
        }
        if (seen % PIN != tag)
            return {key, amount};
        // Shared memory adds these types by compare-and-swap, which lanes with one key would have to retry in turn.
        if (!sum_equal_keys(key, amount))
            return {key, 0};
        if (atomicAdd(word, PIN) % PIN == tag) {
            __threadfence_block();
            atomicAdd(sums + slot, amount);
            __threadfence_block();
            amount = 0;
        }
        atomicSub(word, PIN);
        return {key, amount};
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

    static __device__ float take(float *sum) { return atomicExch(sum, 0.0f); }
    static __device__ u64 take(u64 *sum) { return atomicExch(sum, 0); }
    static __device__ double take(double *sum) { return __longlong_as_double(take(reinterpret_cast<u64 *>(sum))); }
    static __device__ u32 take(u32 *sum) { return atomicExch(sum, 0); }
};

} // namespace countbench
