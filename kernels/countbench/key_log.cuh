// A list in global memory for keys that are to be counted after the kernel. Each warp has a cursor in shared memory,
// and fills a chunk of the list at a time. At the end it pads its last with misses, so the list has no holes.
#pragma once

#include "peers.cuh"
#include "shared.cuh"

namespace countbench
{

struct key_log {
    u32 *keys;
    u64 *reserved; // keys, from 0; it passes the capacity when the log is full
    u32 capacity;  // in whole chunks, and at most CAPACITY_MAX; 0 for no log
};

class log_writer
{
  public:
    // With shorter chunks, reserving them would queue. A warp first turns GRACE keys away, so that one with few keys
    // does not pad a whole chunk.
    static constexpr u32 CHUNK = 1024, GRACE = 256, CAPACITY_MAX = 1u << 31, BYTES = BLOCK_MAX / WARP * sizeof(u32);

    // `cursor` is the warp's word of BYTES, which start at zero.
    __device__ log_writer(const key_log &log, u32 *cursor) : log(log), cursor(cursor) {}

    // Returns whether the key found room. The lanes that come together take the cursor out while they move it, so any
    // others of their warp find the log closed. Their keys stay neighbours, as L2 is slow to write parts of sectors.
    __device__ __forceinline__ bool append(u32 key) const
    {
        u32 together = __activemask(), rank = __popc(together & lower_lanes()), count = __popc(together);
        u32 leader = 31 - __clz(together), first = 0;
        bool leads = rank + 1 == count;
        if (leads)
            first = atomicExch(cursor, TAKEN + GRACE) - GRACE;
        first = __shfl_sync(together, first, leader);
        u32 room = (0 - first) % CHUNK, place = first + rank, next = first + count;
        if (__builtin_expect(room < count, false)) {
            u32 fresh = FULL;
            if (leads && first != FULL && first != TAKEN)
                if (u64 start = atomicAdd(log.reserved, u64(CHUNK)); start < log.capacity)
                    fresh = u32(start);
            fresh = __shfl_sync(together, fresh, leader);
            place = rank < room ? place : fresh + rank - room;
            next = fresh == FULL ? FULL : fresh + count - room;
            leads &= first != TAKEN;
        }
        if (leads)
            atomicExch(cursor, next + GRACE); // racecheck takes two lanes' stores for a race
        __builtin_assume(__isGlobal(log.keys));
        if (place < log.capacity)
            log.keys[place] = key;
        return place < log.capacity;
    }

    // For the whole block, after a barrier.
    __device__ void pad() const
    {
        u32 first = *cursor - GRACE, lanes = min(WARP, block_size() - thread_rank() / WARP * WARP);
        for (u32 i = lane_rank(); first < log.capacity && i < (0 - first) % CHUNK; i += lanes)
            log.keys[first + i] = NO_KEY;
    }

  private:
    // Places with no room. A cursor is its place plus GRACE, so it starts below the log.
    static constexpr u32 FULL = CAPACITY_MAX + CHUNK, TAKEN = FULL + CHUNK;
    const key_log &log;
    u32 *cursor;
};

} // namespace countbench
