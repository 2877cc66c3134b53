// Which keys have a slot in a block's table, when there are more counters than slots.
//
// A sample of the block's keys claims the slots, first come first served, which favours the frequent ones. After that
// the tags do not change.
#pragma once

#include "../countbench/tag_table.cuh"
#include "weight_route.cuh"

namespace countbench
{

// Keys are scattered if more than `share` of them have no slot, and lie more than `distance` from the one before.
struct scatter_test {
    uint32_t distance;
    float share;
};

constexpr scatter_test ALWAYS_SCATTERED = {0, -1}, NEVER_SCATTERED = {0, 2};

// The tags follow the table in dynamic shared memory. Its slots are a power of two.
class sampled_slots
{
  public:
    __device__ sampled_slots(limb_shape table, uint32_t seed)
        : tags(shared_at<uint32_t>(table.bytes()), table.slots, block_salt()), slots(table.slots), seed(seed)
    {
    }

    static size_t bytes_with(limb_shape table) { return table.bytes() + table.slots * sizeof(uint32_t); }

    // For the whole block: two keys are drawn for each slot. It ends with a barrier.
    template <class Source>
    __device__ void claim(const Source &source, team readers, key_range range) const
    {
        tags.clear();
        __syncthreads();
        for (uint32_t i = threadIdx.x; i / WARP * WARP < slots / 2; i += blockDim.x)
            for (uint32_t key : sample(source, readers, i).keys)
                tags.claim(range.holds(key) ? key : NO_KEY);
        __syncthreads();
    }

    // For the whole block, by a new sample.
    template <class Source>
    __device__ float share_scattered(const Source &source, team readers, key_range range, uint32_t distance) const
    {
        auto quad = sample(source, readers, slots + threadIdx.x);
        uint32_t scattered = 0, before = __shfl_xor_sync(ALL_LANES, quad.keys[3], 1);
#pragma unroll
        for (uint32_t key : quad.keys) {
            scattered += range.holds(key) && !tags.holds(key) && __usad(key, before, 0) > distance;
            before = key;
        }
        return __fdividef(block_sum<1>(scattered), 4 * blockDim.x);
    }

    // Gives each key its slot or NO_KEY, and calls rest(i) for those in the range that have none. Says if any has one.
    template <class Rest>
    __device__ bool find(const uint32_t (&keys)[4], key_range range, uint32_t (&own)[4], Rest rest) const
    {
        uint32_t found[4];
        tags.find(keys, own, found);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            own[i] = range.holds(keys[i]) && found[i] == keys[i] ? own[i] / uint32_t(sizeof(uint32_t)) : NO_KEY;
            if (range.holds(keys[i]) && found[i] != keys[i])
                rest(i);
        }
        return (own[0] & own[1] & own[2] & own[3]) != NO_KEY;
    }

    __device__ uint32_t key_of(uint32_t slot) const
    {
        return tags.key_at(slot * sizeof(uint32_t));
    }

  private:
    tag_table<2> tags;
    uint32_t slots, seed;

    // In pieces of four quads.
    template <class Source>
    __device__ auto sample(const Source &source, team readers, uint32_t draw) const
    {
        uint64_t q = sampled_quad(readers, source.quads, seed + draw / 4) ^ draw % 4;
        return source.template decode<false>(q < source.quads ? source.load_keys(q) : loaded_quad{});
    }
};

} // namespace countbench
