// Stable ranks: a warp numbers its keys in their order, with no atomic, so the result is the same on every run.
#pragma once

#include "threads.cuh"

namespace countbench
{

namespace detail
{

constexpr u32 DIGIT_BITS = 5; // a digit names a lane

// The lanes whose lowest digit is the same as this lane's. Lane d works out who has digit d, which takes one
// instruction for each vote, and the others fetch its answer. __match_any_sync would take a turn for each different
// value.
__device__ __forceinline__ u32 match_digit(u32 value, const u32 (&unless_lane_bit)[DIGIT_BITS])
{
    u32 have_my_number = ALL_LANES;
#pragma unroll
    for (u32 bit = 0; bit < DIGIT_BITS; bit++) {
        u32 have_bit;
        // From C++ the compiler would shift, mask and compare for each bit.
        asm volatile("{ .reg .pred p; .reg .b32 t; and.b32 t, %1, %2; setp.ne.u32 p, t, 0;"
                     "vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                     : "=r"(have_bit)
                     : "r"(value), "r"(1u << bit));
        have_my_number &= have_bit ^ unless_lane_bit[bit];
    }
    return __shfl_sync(ALL_LANES, have_my_number, value);
}

} // namespace detail

// For all 32 lanes of a warp. The order is every lane's keys[0], then every lane's keys[1], and so on. counts[key] is
// the key's next rank; it belongs to this warp alone, and is advanced. A key of `counters` or more gets all ones.
template <int KEYS, class Count>
__device__ __forceinline__ void rank_in_order(const u32 (&keys)[KEYS], Count (&ranks)[KEYS], Count *counts,
                                              u32 counters)
{
    u32 lane = lane_rank(), lower = (1u << lane) - 1, peers[KEYS], unless_lane_bit[detail::DIGIT_BITS];
#pragma unroll
    for (u32 bit = 0; bit < detail::DIGIT_BITS; bit++) {
        unless_lane_bit[bit] = (lane >> bit & 1) - 1;
        asm("" : "+r"(unless_lane_bit[bit])); // or the compiler selects by the lane's bit at every vote
    }
#pragma unroll
    for (int i = 0; i < KEYS; i++)
        peers[i] = __ballot_sync(ALL_LANES, keys[i] < counters);
#pragma unroll 1
    for (u32 shift = 0, rest = counters - 1; rest; shift += detail::DIGIT_BITS, rest >>= detail::DIGIT_BITS)
#pragma unroll
        for (int i = 0; i < KEYS; i++)
            peers[i] &= detail::match_digit(keys[i] >> shift, unless_lane_bit);
    __syncwarp();
#pragma unroll
    for (int i = 0; i < KEYS; i++) {
        bool hit = keys[i] < counters;
        ranks[i] = hit ? counts[keys[i]] + __popc(peers[i] & lower) : ~Count(0);
        __syncwarp();
        if (peers[i] >> lane == 1) // the last of its peers, which a miss is not among
            counts[keys[i]] = ranks[i] + 1;
        __syncwarp();
    }
}

} // namespace countbench
