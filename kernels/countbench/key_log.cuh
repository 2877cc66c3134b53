// A list in global memory for keys that are to be counted after the kernel. Every few lanes share a cursor in shared
// memory, and fill a chunk of the list at a time. What they leave is padded with misses, so the list has no holes.
//
// A chunk starts with a margin that holds no keys, so a cursor that runs past its chunk's end is seen to be in a
// margin. The first lane to get there reserves the next chunk; until it has, the others find the log closed.
#pragma once

#include "slot_hash.cuh"

#ifndef LOG_LANES
#define LOG_LANES 8
#endif

namespace countbench
{

struct key_log {
    u32 *keys;
    u64 *reserved; // keys, from 0; it passes the capacity when the log is full
    u32 capacity;  // a multiple of CHUNK_MAX; 0 for no log
};

class log_writer
{
  public:
    // More lanes would queue at their cursor, and fewer would not fill a sector.
    static constexpr u32 LANES = LOG_LANES, MARGIN = 2 * LANES, CHUNK_MIN = 128, CHUNK_MAX = 4096;
    static constexpr u32 BYTES = BLOCK_MAX / LANES * sizeof(u32);

    // Larger chunks take fewer atomics to reserve, and leave more to pad: here about a sixteenth of the log.
    __device__ static u32 chunk_for(const key_log &log)
    {
        float cursors = float(gridDim.x) * gridDim.y * gridDim.z * ((block_size() + LANES - 1) / LANES);
        return 1u << (31 - __clz(min(max(u32(log.capacity / 8 / cursors), CHUNK_MIN), CHUNK_MAX)));
    }

    // `cursor` is word thread_rank() / LANES of BYTES, which start at zero.
    __device__ log_writer(const key_log &log, u32 *cursor, u32 chunk) : log(log), cursor(cursor), last(chunk - 1) {}

    // Returns whether the key found room. Since a lane looks first, each can take the cursor only one into the margin.
    __device__ __forceinline__ bool append(u32 key) const
    {
        if ((peek(cursor) & last) - 1 < MARGIN - 1)
            return false;
        u32 place = atomicAdd(cursor, 1);
        if ((place & last) < MARGIN && (place & last || !(place = reserve())))
            return false;
        __builtin_assume(__isGlobal(log.keys));
        log.keys[place] = key;
        return true;
    }

    // For the whole block, after a barrier.
    __device__ void pad() const
    {
        u32 first = *cursor, end = (first & last) < MARGIN ? 0 : (first | last) + 1;
        u32 lanes = min(LANES, block_size() - thread_rank() / LANES * LANES);
        for (u32 place = first + thread_rank() % LANES; place - first < end - first && end; place += lanes)
            log.keys[place] = NO_KEY;
    }

  private:
    const key_log &log;
    u32 *cursor, last;

    // The first place in a new chunk, or 0. A full log leaves the cursor in the margin for good.
    __device__ u32 reserve() const
    {
        u64 start = atomicAdd(log.reserved, u64(last + 1));
        if (start >= log.capacity)
            return 0;
#pragma unroll
        for (u32 i = 0; i < MARGIN / 4; i++)
            reinterpret_cast<uint4 *>(log.keys + start)[i] = {NO_KEY, NO_KEY, NO_KEY, NO_KEY};
        atomicExch(cursor, u32(start) + MARGIN + 1);
        return u32(start) + MARGIN;
    }
};

} // namespace countbench
