// Stable ranks: a warp numbers its keys in their order, so the result is the same on every run.
#pragma once

#include "threads.cuh"

namespace countbench
{

namespace detail
{

// Gives each of `keys` the lanes that have the same one, for keys below 32. Lane k works out who has key k, which takes
// one instruction for each bit's vote, and the others fetch its answer.
template <int KEYS>
__device__ __forceinline__ void match_small(const u32 (&keys)[KEYS], u32 (&peers)[KEYS])
{
    constexpr u32 BITS = 5;
    u32 unless_lane_bit[BITS];
#pragma unroll
    for (u32 bit = 0; bit < BITS; bit++) {
        unless_lane_bit[bit] = (lane_rank() >> bit & 1) - 1;
        asm("" : "+r"(unless_lane_bit[bit])); // or the compiler selects by the lane's bit at every vote
    }
#pragma unroll
    for (int i = 0; i < KEYS; i++) {
        u32 have_my_number = __ballot_sync(ALL_LANES, keys[i] < WARP);
#pragma unroll
        for (u32 bit = 0; bit < BITS; bit++) {
            u32 have_bit;
            // From C++ the compiler would shift, mask and compare for each bit.
            asm volatile("{ .reg .pred p; .reg .b32 t; and.b32 t, %1, %2; setp.ne.u32 p, t, 0;"
                         "vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                         : "=r"(have_bit)
                         : "r"(keys[i]), "r"(1u << bit));
            have_my_number &= have_bit ^ unless_lane_bit[bit];
        }
        peers[i] = __shfl_sync(ALL_LANES, have_my_number, keys[i]);
    }
}

} // namespace detail

// For all 32 lanes of a warp. The order is every lane's keys[0], then every lane's keys[1], and so on. A key of
// `counters` or more gets all ones. counts[key] is the key's next rank, and is advanced. The counts are 32-bit integers
// that belong to this warp alone, best in shared memory, with a spare one after the last.
template <int KEYS, class Count>
__device__ __forceinline__ void rank_in_order(const u32 (&keys)[KEYS], Count (&ranks)[KEYS], Count *counts,
                                              u32 counters)
{
    u32 lower = (1u << lane_rank()) - 1, peers[KEYS];
    // A count goes up by the number of lanes with its key, in whichever order they come, so nothing depends on that.
    auto advance = [&](int i) {
        Count *count = &counts[min(keys[i], counters)];
        __syncwarp();
        ranks[i] = *count;
        __syncwarp();
        atomicAdd(count, 1);
        __syncwarp();
        return count;
    };
    if (counters <= WARP) {
#pragma unroll
        for (int i = 0; i < KEYS; i++)
            advance(i);
        detail::match_small(keys, peers);
    } else {
        // __match_any_sync takes a turn for each different value, so the lanes that are alone all give it the same.
        u32 lanes[KEYS];
#pragma unroll
        for (int i = 0; i < KEYS; i++) {
            Count after = *advance(i);
            lanes[i] = u32(after) - u32(ranks[i]);
        }
#pragma unroll
        for (int i = 0; i < KEYS; i++) {
            u32 alike = __match_any_sync(ALL_LANES, lanes[i] > 1 ? min(keys[i], counters) : NO_KEY);
            peers[i] = lanes[i] > 1 ? alike : 0;
        }
    }
#pragma unroll
    for (int i = 0; i < KEYS; i++)
        ranks[i] = keys[i] < counters ? ranks[i] + __popc(peers[i] & lower) : ~Count(0);
}

} // namespace countbench
