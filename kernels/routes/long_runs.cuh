// A strip that is a few long runs, of keys that may lie anywhere, goes straight to the totals: a run for each lane.
//
// Global atomics on one cache line queue, so a strip is turned down if two of its runs are on the same line. Exact
// because each position belongs to exactly one run.
#pragma once

#include "../countbench/warp.cuh"
#include "../input/strips.cuh"

namespace countbench
{

// Bit i is whether a run starts at position 32 * lane + i.
__device__ __forceinline__ uint32_t run_starts(const strip_keys &keys)
{
    uint32_t lane = lane_rank(), of_keys = lane == 0, of_positions = 0;
#pragma unroll
    for (uint32_t i = 0; i < LANE_KEYS; i++) {
        uint32_t before = keys[i ? i - 1 : 0];
        if (i % 4 == 0)
            before = __shfl_sync(ALL_LANES, lane == WARP - 1 ? before : keys[i + 3], lane - 1);
        if (keys[i] != before)
            of_keys |= 1u << i;
    }
#pragma unroll
    for (uint32_t i = 0; i < 8; i++)
        of_positions |= (__shfl_sync(ALL_LANES, of_keys, lane % 4 * 8 + i) >> lane / 4 * 4 & 15) << 4 * i;
    return of_positions;
}

// Where this lane's run starts. `before` is the number of starts in the lanes below.
__device__ __forceinline__ uint32_t start_of_own_run(uint32_t starts, uint32_t before)
{
    uint32_t run = lane_rank(), lane = 0, bit = 0;
#pragma unroll
    for (uint32_t step = WARP / 2; step; step /= 2)
        lane += __shfl_sync(ALL_LANES, before, lane + step) <= run ? step : 0;
    run -= __shfl_sync(ALL_LANES, before, lane), starts = __shfl_sync(ALL_LANES, starts, lane);
#pragma unroll
    for (uint32_t step = LANE_KEYS / 2; step; step /= 2)
        bit += __popc(starts << (LANE_KEYS - bit - step)) <= run ? step : 0;
    return lane * LANE_KEYS + bit;
}

// Counts the strip if it is a few such runs, and says whether. For whole warps.
__device__ __forceinline__ bool count_if_runs(const strip_keys &keys, const auto &totals)
{
    auto changes = [&](uint32_t i) {
        return (keys[i] ^ keys[i + 1]) | (keys[i] ^ keys[i + 2]) | (keys[i] ^ keys[i + 3]);
    };
    uint32_t changed = changes(0) | changes(LANE_KEYS / 2) | (keys[0] ^ __shfl_up_sync(ALL_LANES, keys[0], 1));
    if (__popc(__ballot_sync(ALL_LANES, changed)) > WARP / 3) // a cheap first look
        return false;
    uint32_t lane = lane_rank(), starts = run_starts(keys), through = warp_running_sum(__popc(starts));
    uint32_t runs = __shfl_sync(ALL_LANES, through, WARP - 1);
    if (runs > WARP)
        return false;
    uint32_t start = start_of_own_run(starts, through - __popc(starts)), next = __shfl_down_sync(ALL_LANES, start, 1);
    uint32_t key = KEY_MISS, place = lane < runs ? start / (4 * WARP) * 4 + start % 4 : LANE_KEYS;
#pragma unroll
    for (uint32_t i = 0; i < LANE_KEYS; i++)
        if (uint32_t theirs = __shfl_sync(ALL_LANES, keys[i], start / 4); i == place)
            key = theirs;
    uint32_t on_line = __match_any_sync(ALL_LANES, key / 32);
    if (__any_sync(ALL_LANES, totals.holds(key) && on_line != 1u << lane))
        return false;
    totals.add(key, (lane + 1 < runs ? next : STRIP_KEYS) - start);
    __syncwarp();
    return true;
}

} // namespace countbench
