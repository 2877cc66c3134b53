// Slots in shared memory for some of the keys, in front of something slower. A slot's tag is the key that it is for.
//
// Keys claim their slots first, and are looked up after a barrier. A tag must not change while its slot has a count.
#pragma once

#include "shared.cuh"
#include "warp.cuh"

namespace countbench
{

// With one way, a key has one place, and the last to claim it keeps it: the table starts at zero, and can be claimed
// anew at any barrier. With two, a key may also take the other slot of a pair, and the first to come keeps it.
// Either way the frequent keys mostly end up with the slots. A slot is named by its offset in bytes.
template <u32 WAYS>
class tag_table
{
  public:
    // `slots` is a power of two. Each block should have its own salt, or a frequent key could go without a slot in all.
    __device__ tag_table(u32 *tags, u32 slots, u32 salt) : tags(tags), end(slots * sizeof(u32)), salt(salt) {}

    // For the whole block, before a barrier.
    __device__ void clear() const
    {
        for (u32 slot = thread_rank() * sizeof(uint4); slot < end; slot += block_size() * sizeof(uint4))
            *reinterpret_cast<uint4 *>(word(slot)) = {NO_KEY, NO_KEY, NO_KEY, NO_KEY};
    }

    // For whole warps. Returns whether the key had been seen before.
    __device__ bool claim(u32 key) const
    {
        if (repeats_neighbour(key) || key == NO_KEY)
            return true;
        if constexpr (WAYS == 1)
            return atomicExch(word(home(key)), key) == key;
        else {
            u32 found = atomicCAS(word(home(key)), NO_KEY, key);
            return found == key || (found != NO_KEY && atomicCAS(word(home(key) ^ OTHER), NO_KEY, key) == key);
        }
    }

    // A key has slots[i] if found[i] is that key.
    template <int KEYS>
    __device__ void find(const u32 *keys, u32 (&slots)[KEYS], u32 (&found)[KEYS]) const
    {
#pragma unroll
        for (int i = 0; i < KEYS; i++)
            found[i] = *word(slots[i] = home(keys[i]));
#pragma unroll
        for (int i = 0; i < KEYS; i++)
            if (WAYS == 2 && found[i] != keys[i])
                found[i] = *word(slots[i] ^= OTHER);
    }

    __device__ bool holds(u32 key) const
    {
        u32 slot[1], found[1];
        find(&key, slot, found);
        return found[0] == key;
    }

    __device__ u32 key_at(u32 slot) const
    {
        return *word(slot);
    }

  protected:
    static constexpr u32 OTHER = sizeof(u32);
    u32 *tags, end, salt;

    __device__ u32 *word(u32 offset) const
    {
        return reinterpret_cast<u32 *>(reinterpret_cast<char *>(tags) + offset);
    }

    // The square keeps keys with a common stride out of one bank. With one way, eight neighbouring keys get
    // neighbouring slots, so that they never shut each other out, and a flush adds whole sectors.
    __device__ u32 home(u32 key) const
    {
        u32 mixed = (WAYS == 1 ? key >> 3 : key) * GOLDEN + salt, hash = __umulhi(mixed, mixed);
        return WAYS == 1 ? ((hash ^ (key & 7)) & (end / 4 - 1)) * 4 : hash & (end - 4);
    }
};

// A tag table with a 32-bit count for each slot. The counts follow the tags, and start at zero.
template <u32 WAYS>
struct tagged_counts : tag_table<WAYS> {
    using tag_table<WAYS>::tag_table;

    __host__ __device__ static constexpr u32 bytes(u32 slots) { return 2 * slots * sizeof(u32) + sizeof(uint4); }

    // Counts the keys that have a slot, and turns them into misses. For any other it adds 1 to *other(key).
    template <class Other>
    __device__ void take_four(u32 *keys, Other other) const
    {
        u32 slots[4], found[4];
        this->find(keys, slots, found);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            u32 mine = shared_address(count(slots[i])), others = shared_address(other(keys[i]));
            atomicAdd(shared_pointer(found[i] == keys[i] ? mine : others), 1); // cheaper than a branch
            keys[i] = found[i] == keys[i] ? NO_KEY : keys[i];
        }
    }

    __device__ void take_four(u32 *keys) const
    {
        take_four(keys, [&](u32) { return count(this->end); });
    }

    // For a block of whole warps: calls visit(key, count) for every slot, with NO_KEY if it is 0, and sets it to 0.
    template <class Visit>
    __device__ void drain(Visit visit) const
    {
#pragma unroll 4
        for (u32 slot = thread_rank() * sizeof(u32); slot < this->end; slot += block_size() * sizeof(u32)) {
            u32 found = *count(slot);
            *count(slot) = 0;
            visit(found ? this->key_at(slot) : NO_KEY, found);
        }
    }

  private:
    __device__ u32 *count(u32 slot) const
    {
        return this->word(this->end + slot);
    }
};

} // namespace countbench
