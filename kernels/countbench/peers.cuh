// What the lanes of a warp can do together wherever they happen to be, with no promise that all of them are there.
#pragma once

#include "threads.cuh"

namespace countbench
{

// A bit for each lane below this one.
__device__ __forceinline__ u32 lower_lanes()
{
    u32 lanes;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes));
    return lanes;
}

// The lowest of the lanes in `peers` gets the sum of their values. All the lanes in `together` call it. Each round,
// every second peer that is left hands its value down, so there are at most five, and none if no two lanes are peers.
template <class Value>
__device__ __forceinline__ Value sum_over_peers(u32 together, u32 peers, Value value)
{
    u32 rank = __popc(peers & lower_lanes()), above = peers & ~lower_lanes() << 1;
    for (; __any_sync(together, above); rank /= 2) {
        Value handed = __shfl_sync(together, value, __ffs(above) - 1);
        if (above)
            value += handed;
        above &= ~__ballot_sync(together, rank % 2);
    }
    return value;
}

// Of the lanes that come here together with one key, the lowest gets the sum of their values, and true.
template <class Value>
__device__ __forceinline__ bool sum_equal_keys(u32 key, Value &value)
{
    u32 together = __activemask(), peers = __match_any_sync(together, key);
    value = sum_over_peers(together, peers, value);
    return !(peers & lower_lanes());
}

// The same for values of 1: the lowest gets their number, and the others 0.
__device__ __forceinline__ u32 count_equal_keys(u32 key)
{
    u32 peers = __match_any_sync(__activemask(), key);
    return peers & lower_lanes() ? 0 : __popc(peers);
}

} // namespace countbench
