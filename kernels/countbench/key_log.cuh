// A list in global memory for keys that are to be counted after the kernel. Each warp has a cursor in shared memory,
// and fills a chunk of the list at a time. At the end it pads its last with misses, so the list has no holes.
#pragma once

#include "shared.cuh"

namespace countbench
{

struct key_log {
    u32 *keys;
    u64 *reserved; // keys, from 0; it passes the capacity when the log is full
    u32 capacity;  // in whole chunks, and at most CAPACITY_MAX; 0 for no log
};

// A cursor has the number of its chunk, and above it the next place in that chunk, less CHUNK. So it is below zero
// while the chunk has room, and the one thread that finds it at place 0 is the one to fetch a new chunk.
class log_writer
{
  public:
    // With shorter chunks, reserving them would queue.
    static constexpr u32 CHUNK = 1024, CAPACITY_MAX = 1u << 31, BYTES = BLOCK_MAX / WARP * sizeof(u32);

    // `cursor` is the warp's word of BYTES, which start at zero. If the compiler can see that it is the same in all
    // lanes, it moves it once for all that come together.
    __device__ log_writer(const key_log &log, int *cursor) : log(log), cursor(cursor) {}

    // Calls turn_away() if there is no room, which is while another thread fetches a chunk, or once the log is full.
    template <class Action>
    __device__ __forceinline__ void append(u32 key, Action turn_away) const
    {
        int found = atomicAdd(cursor, PLACE);
        if (__builtin_expect(found >= 0, false)) {
            if (found < PLACE)
                fetch_chunk();
            if (found = atomicAdd(cursor, PLACE); found >= 0) {
                atomicMin(cursor, PLACE); // or enough keys that are turned away would wrap it
                return turn_away();
            }
        }
        __stcs(place_of(found), key); // streamed, or the log would push the totals out of L2
    }

    __device__ bool full() const { return int(peek(reinterpret_cast<u32 *>(cursor))) >= PLACE; }

    // For the whole block, after a barrier.
    __device__ void pad() const
    {
        int found = *cursor;
        u32 lanes = min(WARP, block_size() - thread_rank() / WARP * WARP);
        for (u32 i = lane_rank(); found < 0 && u32(found) / PLACE + i < 2 * CHUNK; i += lanes)
            place_of(found)[i] = NO_KEY;
    }

  private:
    static constexpr int PLACE = CAPACITY_MAX / CHUNK, FIRST_PLACE = -PLACE * int(CHUNK);
    const key_log &log;
    int *cursor;

    __device__ u32 *place_of(u32 cursor) const { return log.keys + (cursor % PLACE * CHUNK + cursor / PLACE) - CHUNK; }

    __device__ __forceinline__ void fetch_chunk() const
    {
        if (u64 start = atomicAdd(log.reserved, u64(CHUNK)); start < log.capacity)
            atomicExch(cursor, FIRST_PLACE + int(start / CHUNK));
    }
};

} // namespace countbench
