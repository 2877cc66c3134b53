// What the stable routes share. Each warp has a stretch of the keys and a table of its own. It counts the stretch, a
// scan over the stretches turns the counts into first ranks, and the warp then numbers its keys in order.
#pragma once

#include "../countbench/ranks_in_order.cuh"
#include "rank_arrays.cuh"
#include "zeroing.cuh"

namespace countbench
{

constexpr uint32_t STRETCH_LOADS = 16;                  // in flight for each lane
constexpr uint32_t STRETCH_UNIT = STRETCH_LOADS * WARP; // a stretch is a multiple of this

// The routes rank so many keys at a time, so that a rank among them leaves two bits of a word free.
constexpr u64 STABLE_PIECE = 1 << 29;

// A warp's table, in whole uint4s. Misses are counted after the last counter, which is cheaper than a branch.
__host__ __device__ constexpr uint32_t rank_table_words(uint32_t counters)
{
    return round_up(counters + 1, 4);
}

__device__ __forceinline__ uint4 add_quads(uint4 a, uint4 b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

__device__ __forceinline__ void zero_rank_table(uint32_t *table, uint32_t counters)
{
#pragma unroll 1
    for (uint32_t quad = lane_rank(); quad < rank_table_words(counters) / 4; quad += WARP)
        reinterpret_cast<uint4 *>(table)[quad] = {};
    __syncwarp();
}

// From here on a key is known by its slot in the tables. A miss has the spare one.
__device__ __forceinline__ void load_slots(const rank_arrays &arrays, u64 first, uint32_t (&slots)[STRETCH_LOADS])
{
    arrays.load(first, slots);
#pragma unroll
    for (uint32_t &slot : slots)
        slot = detail::spread_within(min(slot, arrays.counters), arrays.counters);
}

__device__ __forceinline__ uint32_t key_of_slot(const rank_arrays &arrays, uint32_t slot)
{
    return detail::spread_within(slot, arrays.counters);
}

// Counts STRETCH_UNIT keys.
__device__ __forceinline__ void count_unit(const rank_arrays &arrays, u64 first, uint32_t (&slots)[STRETCH_LOADS],
                                           uint32_t *table)
{
    load_slots(arrays, first, slots);
#pragma unroll
    for (uint32_t slot : slots)
        atomicAdd(&table[slot], 1);
}

// Stores the ranks of the events from `first` on. `earlier` has each slot's total from before, if they are added to.
template <int KEYS>
__device__ __forceinline__ void rank_and_store(const rank_arrays &arrays, u64 first, const uint32_t (&slots)[KEYS],
                                               uint32_t *table, const u64 *earlier)
{
    int ranks[KEYS]; // signed, so that a miss stays all ones in 64 bits
    rank_in_order(slots, ranks, reinterpret_cast<int *>(table), arrays.counters);
    if (!arrays.accumulate)
        return arrays.store(first, ranks);
    u64 continued[KEYS];
#pragma unroll
    for (int i = 0; i < KEYS; i++)
        continued[i] = ranks[i] < 0 ? ~u64(0) : earlier[slots[i]] + ranks[i];
    arrays.store(first, continued);
}

// The routes store every total that the keys can name, which for narrow keys may not be all.
inline cudaError_t zero_unnamed_totals(const count_job *job)
{
    return ranked_counters(job) < job->counters ? zero_totals(job) : cudaSuccess;
}

} // namespace countbench
