// For when a counter's value is used: a slot in a queue, or an event's number among those with its key.
//
// Ranks go on from the totals, which are 32-bit or 64-bit unsigned integers, and come in any order.
#pragma once

#include "shared.cuh"

namespace countbench
{

namespace detail
{

// Where a table of `size` keeps a key's count, and the other way round, so that keys with a common stride do not crowd
// one bank. A last line that is not full stays in order, and so does a miss.
__device__ __forceinline__ u32 spread_within(u32 key, u32 size)
{
    return key < size / WARP * WARP ? spread_over_banks(key) : key;
}

// atomicAdd under any spelling of the type: it has none for `unsigned long`, which uint64_t is on Linux.
template <class Total>
__device__ __forceinline__ Total reserve(Total *total, u32 amount)
{
    static_assert(Total(1) / 2 == 0 && sizeof(Total) >= sizeof(u32), "totals are integers of 32 or 64 bits");
    if constexpr (sizeof(Total) == sizeof(u64))
        return Total(atomicAdd(reinterpret_cast<u64 *>(total), u64(amount)));
    else
        return Total(atomicAdd(reinterpret_cast<u32 *>(total), amount));
}

// A thread's slots, and their ranks among the block's. Each pair is one word, so that a thread can hold many.
//
// An atomic whose result is used takes a turn for each lane with the same address, so the thread makes one for all the
// repeats of its first slot, which is the likeliest to be hot. Those repeats, and the misses, go to the lane's spare
// count after the last, which is cheaper than a branch.
template <int KEYS>
struct tile_ranks {
    static constexpr u32 SLOT_BITS = 16; // shared memory holds fewer slots
    static_assert(KEYS * BLOCK_MAX <= 1 << (32 - SLOT_BITS), "a thread ranks at most 64 keys at a time");
    u32 pairs[KEYS], first, first_rank;

    __device__ __forceinline__ tile_ranks(const u32 (&slots)[KEYS], u32 *counts, u32 size)
    {
        u32 spare = size + lane_rank(), repeats = 1;
        pairs[0] = first = slots[0] < size ? slots[0] : spare;
#pragma unroll
        for (int i = 1; i < KEYS; i++) {
            u32 slot = slots[i] < size ? slots[i] : spare, rank = atomicAdd(&counts[slot == first ? spare : slot], 1);
            pairs[i] = (slot == first ? repeats++ : rank) << SLOT_BITS | slot;
            asm("" : "+r"(pairs[i])); // or the compiler keeps them apart
        }
        first_rank = atomicAdd(&counts[first], repeats);
    }

    // The rank of event i, given each slot's first in the block.
    template <class Total>
    __device__ __forceinline__ Total rank(int i, const Total *starts, u32 size, Total if_miss) const
    {
        u32 slot = pairs[i] % (1 << SLOT_BITS);
        return slot < size ? starts[slot] + ((pairs[i] >> SLOT_BITS) + (slot == first ? first_rank : 0)) : if_miss;
    }
};

// Reserves each slot's count in total_of(slot), with several atomics in flight.
template <class Total, class TotalOf>
__device__ __forceinline__ void reserve_slots(const u32 *counts, Total *starts, u32 size, TotalOf total_of)
{
    constexpr u32 IN_FLIGHT = 4;
#pragma unroll 1
    for (u32 first = thread_rank(); first < size; first += IN_FLIGHT * block_size()) {
        Total reserved[IN_FLIGHT] = {};
#pragma unroll
        for (u32 i = 0, slot = first; i < IN_FLIGHT; i++, slot += block_size())
            if (u32 count = slot < size ? counts[slot] : 0)
                reserved[i] = reserve(total_of(slot), count);
#pragma unroll
        for (u32 i = 0, slot = first; i < IN_FLIGHT; i++, slot += block_size())
            if (slot < size)
                starts[slot] = reserved[i];
    }
}

} // namespace detail

// Adds 1 to *size and returns what it was, as atomicAdd does. Any thread may call it anywhere, with any address in
// global or shared memory. The lanes that arrive together with one address make one atomic between them.
template <class Total>
__device__ __forceinline__ Total append(Total *size)
{
    u32 peers = __match_any_sync(__activemask(), reinterpret_cast<u64>(size));
    u32 before = __popc(peers & ((1u << lane_rank()) - 1));
    Total first = before ? 0 : detail::reserve(size, __popc(peers));
    return __shfl_sync(peers, first, __ffs(peers) - 1) + before;
}

// Ranks a tile of keys in shared memory, and reserves each key's ranks with one global atomic.
//
// Every thread of the block calls rank(), as often as it likes. A key of `counters` or more, such as NO_KEY, is a miss
// and gets all ones. The storage is shared memory with any contents, aligned for a Total; another use of it needs a
// barrier before and after. With less than bytes(counters), keys share its slots by a hash, and a key that finds its
// slot taken makes a global atomic of its own.
template <class Total>
class block_ranker
{
  public:
    // The storage for a slot for each counter.
    __host__ __device__ static constexpr u64 bytes(u32 counters)
    {
        return SPARE_BYTES + u64(counters) * (sizeof(Total) + sizeof(u32));
    }
    // The storage for so many slots, at least 1, which more counters share.
    __host__ __device__ static constexpr u32 hashed_bytes(u32 slots) { return SPARE_BYTES + slots * HASHED_SLOT_BYTES; }

    __device__ block_ranker(Total *totals, u32 counters, void *storage, u64 storage_bytes)
        : totals(totals), counters(counters), storage_bytes(storage_bytes)
    {
        u32 address = shared_address(storage);
        asm("" : "+r"(address)); // or the compiler works it out again after each branch
        starts = shared_pointer<Total>(address);
    }
    __device__ block_ranker(Total *totals, u32 counters, void *storage)
        : block_ranker(totals, counters, storage, bytes(counters))
    {
    }

    template <int KEYS>
    __device__ __forceinline__ void rank(const u32 (&keys)[KEYS], Total (&ranks)[KEYS]) const
    {
        if (storage_bytes >= bytes(counters))
            rank_dense(keys, ranks);
        else
            rank_hashed(keys, ranks);
    }

    __device__ __forceinline__ Total rank(u32 key) const
    {
        u32 keys[] = {key};
        Total ranks[1];
        rank(keys, ranks);
        return ranks[0];
    }

  private:
    static constexpr u32 SPARE_BYTES = WARP * sizeof(u32), HASHED_SLOT_BYTES = sizeof(Total) + 2 * sizeof(u32);
    Total *totals, *starts;
    u32 counters;
    u64 storage_bytes;

    // Only `starts` is read after the last barrier, so the next call may clear the rest at once.
    template <int KEYS>
    __device__ __forceinline__ void rank_dense(const u32 (&keys)[KEYS], Total (&ranks)[KEYS]) const
    {
        u32 *counts = reinterpret_cast<u32 *>(starts + counters), slots[KEYS];
#pragma unroll 1
        for (u32 slot = thread_rank(); slot < counters; slot += block_size())
            counts[slot] = 0;
        __syncthreads();
#pragma unroll
        for (int i = 0; i < KEYS; i++)
            slots[i] = detail::spread_within(keys[i], counters);
        detail::tile_ranks<KEYS> in_tile(slots, counts, counters);
        __syncthreads();
        detail::reserve_slots(counts, starts, counters,
                              [&](u32 slot) { return totals + detail::spread_within(slot, counters); });
        __syncthreads();
#pragma unroll
        for (int i = 0; i < KEYS; i++)
            ranks[i] = in_tile.rank(i, starts, counters, Total(~Total(0)));
    }

    template <int KEYS>
    __device__ __forceinline__ void rank_hashed(const u32 (&keys)[KEYS], Total (&ranks)[KEYS]) const
    {
        u32 size = u32(storage_bytes - SPARE_BYTES) / HASHED_SLOT_BYTES, slots[KEYS];
        u32 *counts = reinterpret_cast<u32 *>(starts + size), *owners = counts + size + WARP;
#pragma unroll 1
        for (u32 slot = thread_rank(); slot < size; slot += block_size())
            counts[slot] = 0, owners[slot] = NO_KEY;
        __syncthreads();
#pragma unroll
        for (int i = 0; i < KEYS; i++) {
            u32 slot = __umulhi(keys[i] * GOLDEN, size);
            if (i && keys[i] == keys[0]) {
                slots[i] = slots[0];
            } else {
                u32 owner = keys[i] < counters ? atomicCAS(&owners[slot], NO_KEY, keys[i]) : 0;
                slots[i] = keys[i] < counters && (owner == NO_KEY || owner == keys[i]) ? slot : NO_KEY;
            }
        }
        detail::tile_ranks<KEYS> in_tile(slots, counts, size);
#pragma unroll
        for (int i = 0; i < KEYS; i++)
            ranks[i] = slots[i] == NO_KEY && keys[i] < counters ? detail::reserve(totals + keys[i], 1) : ~Total(0);
        __syncthreads();
        detail::reserve_slots(counts, starts, size, [&](u32 slot) { return totals + owners[slot]; });
        __syncthreads();
#pragma unroll
        for (int i = 0; i < KEYS; i++)
            ranks[i] = in_tile.rank(i, starts, size, ranks[i]);
    }
};

} // namespace countbench
