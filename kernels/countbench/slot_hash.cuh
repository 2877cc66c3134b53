// Which slot of a direct-mapped cache a key belongs in, such that a short tag is enough to get the key back.
//
// The tag is the key's high bits, and the slot its low bits, rotated by a hash of the tag. So neighbouring keys never
// shut each other out, lie in different banks, and reach the totals in whole sectors.
#pragma once

#include "shared.cuh"

namespace countbench
{

struct cache_format {
    u32 slots; // a power of two, or 0 for no cache
    u32 slot_bits, tag_bits, slot_mask, tag_mask, above_tag;

    // The most slots up to `room`, if that is one for each lane, unless their tags would need more than `tag_bits_max`.
    __host__ __device__ static cache_format fitting(u32 counters, u32 room, u32 tag_bits_max)
    {
        u32 slot_bits = 0, tag_bits = 0;
        while (2u << slot_bits <= room && (counters - 1) >> slot_bits && slot_bits < 15)
            slot_bits++;
        while (u64(counters - 1) >> (slot_bits + tag_bits))
            tag_bits++;
        if (slot_bits < 5 || tag_bits > tag_bits_max)
            return {};
        return {1u << slot_bits, slot_bits, tag_bits, (1u << slot_bits) - 1, (1u << tag_bits) - 1, 1u << tag_bits};
    }
};

// Each block should have its own salt, or two frequent keys could share a slot in all of them.
struct slot_hash {
    const cache_format &format;
    u32 salt;

    __device__ u32 tag_of(u32 key) const { return key >> format.slot_bits; }
    __device__ u32 slot_of(u32 key) const { return (key + rotation(tag_of(key))) & format.slot_mask; }
    __device__ u32 key_of(u32 slot, u32 tag) const
    {
        return tag << format.slot_bits | ((slot - rotation(tag)) & format.slot_mask);
    }
    __device__ u32 rotation(u32 tag) const { return tag * salt >> 16; }
};

// What is on its way to the totals.
template <class Amount>
struct entry {
    u32 key;
    Amount amount;
};

constexpr u32 ALWAYS = 0xFFFFFFFFu;

// A number up to ALWAYS that is as good as random, and the same for the lanes that ask together. It takes no register.
__device__ __forceinline__ u32 chance()
{
    return u32(clock()) * GOLDEN;
}

} // namespace countbench
