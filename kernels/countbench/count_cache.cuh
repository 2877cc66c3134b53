// Counts for the keys that a block meets often, in shared memory. It needs no barrier and no lock, and keeps up with
// keys that change: a new key may take a slot at any time, and the old one's count goes on to the totals.
//
// Exact because a slot is one word, with the count above the tag, and every atomic returns that word. So a thread
// knows whose count it changed, also if the slot changed hands after it looked, and whether the count overflowed.
#pragma once

#include "slot_hash.cuh"

#ifndef TICK
#define TICK 16
#endif

namespace countbench
{

struct count_cache {
    static constexpr u32 TAG_BITS_MAX = 24;
    u32 *words; // the caller's, at zero
    slot_hash hash;

    // Takes an amount that fits beside a tag. Returns what must go on instead: nothing (0), the entry that gave up its
    // slot, or this one. A word of `firm` or more gives way only now and then. After a race or an overflow it also
    // calls correct(key, amount), with an amount that may be below zero.
    template <class Correct>
    __device__ __forceinline__ entry<u32> add(u32 key, u32 amount, u32 firm, Correct correct) const
    {
        const cache_format &format = hash.format;
        u32 tag = hash.tag_of(key), slot = hash.slot_of(key), step = amount * format.above_tag;
        u32 word = peek(words + slot);
        entry<u32> left = {key, amount};
        if (!has(word, tag) & ((word < firm) | now_and_then<TICK>())) {
            u32 seen = word;
            word = atomicCAS(words + slot, seen, step + tag);
            if (word == seen)
                left = entry_of(slot, word);
        }
        if (has(word, tag)) { // also for the lanes whose key another has just put there
            word = atomicAdd(words + slot, step);
            left.amount = 0;
            if (!has(word, tag) || word + step < word) {
                long long lost = word + step < word ? 1ll << (32 - format.tag_bits) : 0;
                correct(entry_of(slot, word).key, lost - amount);
                left.amount = amount;
            }
        }
        return left;
    }

    // For the whole block, after a barrier: calls visit(key, count) for each count that is not 0.
    template <class Visit>
    __device__ void for_each(Visit visit) const
    {
        for (u32 slot = thread_rank(); slot < hash.format.slots; slot += block_size())
            if (entry<u32> held = entry_of(slot, words[slot]); held.amount)
                visit(held.key, held.amount);
    }

  private:
    __device__ bool has(u32 word, u32 tag) const { return !((word ^ tag) & hash.format.tag_mask); }
    __device__ entry<u32> entry_of(u32 slot, u32 word) const
    {
        return {hash.key_of(slot, word & hash.format.tag_mask), word >> hash.format.tag_bits};
    }
};

} // namespace countbench
