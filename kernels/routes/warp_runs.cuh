// The runs of equal keys among the 128 consecutive ones that a warp holds. Each position belongs to exactly one run.
#pragma once

#include "../countbench/threads.cuh"

namespace countbench
{

struct warp_runs {
    uint32_t keys[4];
    bool starts[4];

    __device__ explicit warp_runs(uint4 quad) : keys{quad.x, quad.y, quad.z, quad.w}
    {
        starts[0] = __shfl_up_sync(ALL_LANES, quad.w, 1) != quad.x || lane_rank() == 0;
        starts[1] = quad.y != quad.x, starts[2] = quad.z != quad.y, starts[3] = quad.w != quad.z;
    }

    // The length of the run that each key starts, or 0.
    __device__ void measure(uint32_t (&lengths)[4]) const
    {
        uint32_t lane = lane_rank();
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
};

} // namespace countbench
