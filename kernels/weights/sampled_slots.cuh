// Which keys have a slot in a block's table, when there are more counters than slots.
//
// A sample of the block's keys claims the slots, first come first served, which favours the frequent ones. A key may
// take either slot of a pair, so that two frequent keys do not shut each other out. After that the tags do not change.
#pragma once

#include "limb_table.cuh"

class sampled_slots
{
  public:
    // The whole block constructs it. The tags follow the table. `spread` is for found_scattered.
    template <class Source>
    __device__ sampled_slots(const shared_limbs &table, const Source &source, team readers, key_range range,
                             uint32_t spread = 0)
        : pairs(table.shape.slots / 2), spread(spread), tags(table.end())
    {
        for (uint32_t slot = threadIdx.x; slot < 2 * pairs; slot += blockDim.x)
            tags[slot] = KEY_MISS;
        __syncthreads();
        // Two keys for each slot, in pieces of 64 bytes.
        for (uint32_t i = threadIdx.x; i / WARP * WARP < pairs; i += blockDim.x) {
            uint64_t q = sampled_quad(readers, source.quads, i / 4) ^ i % 4;
            pair_quad quad = source.decode(q < source.quads ? source.load(q) : loaded_quad{});
#pragma unroll
            for (int j = 0; j < 4; j++) {
                uint32_t key = quad.keys[j];
                bool again = repeats_neighbour(key);
                sampled++;
                repeated += range.holds(key) && (again || claim(key));
                distant +=
                    range.holds(key) && range.holds(quad.keys[j ^ 1]) && __usad(key, quad.keys[j ^ 1], 0) > spread / 4;
            }
        }
        __syncthreads();
    }

    // Adds the events whose keys have a slot to the table, and calls rest(key, weight) on the others in the range.
    template <class Total, class Rest>
    __device__ void add(const limb_table<Total> &table, const pair_quad &quad, key_range range, Total *totals,
                        Rest rest) const
    {
        uint32_t slots[4];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            slots[i] = range.holds(quad.keys[i]) ? slot_of(quad.keys[i]) : NO_SLOT;
            if (slots[i] == NO_SLOT && range.holds(quad.keys[i]))
                rest(quad.keys[i], quad.weights[i]);
        }
        if ((slots[0] & slots[1] & slots[2] & slots[3]) != NO_SLOT)
            table.add(quad, slots, NO_SLOT, totals);
    }

    __device__ uint32_t key_of(uint32_t slot) const
    {
        return tags[slot];
    }

    // Whether most of the sample's keys lay far from their neighbours, and repeated as seldom as keys that are spread
    // evenly over more than `spread` counters would. For the whole block.
    __device__ bool found_scattered() const
    {
        uint32_t all = block_sum<1>(sampled);
        return 2 * block_sum<2>(distant) > all && u64(block_sum<3>(repeated)) * spread < u64(all) * pairs;
    }

    // As many slots as fit, or fewer if a block has too few events to repay sampling for them.
    static table_shape shape_for(const count_job *job, uint32_t limbs)
    {
        uint64_t fitting = shared_budget(job) / ((limbs + 1) * sizeof(uint32_t)) / (WARP + 1) * WARP;
        uint64_t repaid = round_up(job->events / job->device.sm_count / 32 + 256, WARP);
        return {uint32_t(std::min(fitting, repaid)), limbs, 1};
    }
    static size_t bytes_with(table_shape shape)
    {
        return shape.bytes() + shape.slots * sizeof(uint32_t);
    }

  private:
    static constexpr uint32_t NO_SLOT = UINT32_MAX;
    uint32_t pairs, spread, *tags;
    uint32_t sampled = 0, repeated = 0, distant = 0; // keys of this thread's part of the sample

    __device__ uint32_t pair_of(uint32_t key) const
    {
        return generator_scale(key * GOLDEN, pairs);
    }

    __device__ uint32_t slot_of(uint32_t key) const
    {
        uint32_t pair = pair_of(key);
        uint2 held = reinterpret_cast<const uint2 *>(tags)[pair];
        return held.x == key ? 2 * pair : held.y == key ? 2 * pair + 1 : NO_SLOT;
    }

    // Says whether the key had its slot already.
    __device__ bool claim(uint32_t key) const
    {
        uint32_t *pair = tags + 2 * pair_of(key), held = atomicCAS(pair, KEY_MISS, key);
        return held == key || (held != KEY_MISS && atomicCAS(pair + 1, KEY_MISS, key) == key);
    }
};
