// The runs of equal keys among the 128 consecutive ones that a warp holds. Each position belongs to exactly one run.
#pragma once

#include "../countbench/threads.cuh"

namespace countbench
{

// Gives the length of the run that each of a lane's four keys starts, or 0.
__device__ __forceinline__ void measure_runs(const uint32_t *keys, uint32_t (&lengths)[4])
{
    uint32_t lane = lane_rank();
    bool starts[] = {__shfl_up_sync(ALL_LANES, keys[3], 1) != keys[0] || lane == 0, keys[1] != keys[0],
                     keys[2] != keys[1], keys[3] != keys[2]};
    uint32_t first_start = starts[0] ? 0 : starts[1] ? 1 : starts[2] ? 2 : starts[3] ? 3 : 4;
    uint32_t later_lanes = __ballot_sync(ALL_LANES, first_start < 4) & ~1u << lane;
    uint32_t next_start = __shfl_sync(ALL_LANES, 4 * lane + first_start, __ffs(later_lanes) - 1);
    uint32_t end = (later_lanes ? next_start : 4 * WARP) - 4 * lane; // of this lane's last run
#pragma unroll
    for (int i = 3; i >= 0; i--) {
        lengths[i] = starts[i] ? end - i : 0;
        end = starts[i] ? i : end;
    }
}

} // namespace countbench
