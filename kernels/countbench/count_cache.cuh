// Counts for the keys that a block meets often, in shared memory. It needs no barrier and no lock, and keeps up with
// keys that change: a new key may take a slot at any time, and the old one's count goes on to the totals.
//
// Exact because a slot is one word, with the count above the tag, and every atomic returns that word. So a thread
// knows whose count it changed, also if the slot changed hands after it looked, and whether the count overflowed.
#pragma once

#include "slot_hash.cuh"

namespace countbench
{

struct count_cache {
    static constexpr u32 TAG_BITS_MAX = 24;
    u32 *words; // the caller's, at zero
    slot_hash hash;

    // A key's slot, as it was when the thread looked.
    struct lookup {
        u32 key, tag, slot, word;
    };

    __device__ __forceinline__ lookup find(u32 key) const
    {
        return {key, hash.tag_of(key), hash.slot_of(key), peek(words + hash.slot_of(key))};
    }

    __device__ bool hit(const lookup &found) const { return has(found.word, found.tag); }

    // Takes an amount that fits beside a tag. Whatever must go on is given to spill(key, amount): this entry, or the
    // one that gave up its slot, or after a race or an overflow a correction, which may be below zero.
    template <class Spill>
    __device__ __forceinline__ void add(const lookup &found, u32 amount, Spill spill) const
    {
        const cache_format &format = hash.format;
        auto [key, tag, slot, word] = found;
        u32 step = amount * format.above_tag;
        if (!has(word, tag)) {
            // A count of 1 always gives way, so that lanes which miss with one key meet in the slot; more, seldom.
            bool claims = (word < 2 * format.above_tag) | (chance() < ALWAYS / 16);
            word = atomicCAS(words + slot, word, claims ? step + tag : word);
            claims &= word == found.word;
            if (claims ? word > format.tag_mask : !has(word, tag)) {
                entry<u32> left = claims ? entry_of(slot, word) : entry<u32>{key, amount};
                spill(left.key, left.amount);
            }
        }
        if (!has(word, tag))
            return;
        word = atomicAdd(words + slot, step);
        if (__builtin_expect((word > ~step) | !has(word, tag), false)) {
            spill(entry_of(slot, word).key, (word > ~step ? 1ll << (32 - format.tag_bits) : 0) - amount);
            spill(key, amount);
        }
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
