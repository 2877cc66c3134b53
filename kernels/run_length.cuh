// A warp holds 128 consecutive keys, and makes one global atomic for each run of equal ones.
//
// Exact on any input, because each position belongs to exactly one run; on unsorted keys the runs have length 1.
#pragma once

#include "launch.cuh"

struct warp_runs {
    uint32_t keys[4];
    bool starts[4];

    __device__ explicit warp_runs(uint4 quad) : keys{quad.x, quad.y, quad.z, quad.w}
    {
        starts[0] = __shfl_up_sync(ALL_LANES, quad.w, 1) != quad.x || threadIdx.x % WARP == 0;
        starts[1] = quad.y != quad.x, starts[2] = quad.z != quad.y, starts[3] = quad.w != quad.z;
    }

    // The length of the run that each key starts, or 0.
    __device__ void measure(uint32_t (&lengths)[4]) const
    {
        uint32_t lane = threadIdx.x % WARP;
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

    // Calls visit(key, length) for the runs that start in this lane.
    template <class Visit>
    __device__ void for_each(Visit visit) const
    {
        uint32_t lengths[4];
        measure(lengths);
#pragma unroll
        for (int i = 3; i >= 0; i--)
            if (starts[i])
                visit(keys[i], lengths[i]);
    }
};

template <class Source, class Counter>
__device__ __forceinline__ void count_runs(const Source &source, uint32_t counters, Counter *totals)
{
    // Each block takes a stretch of its own. Side by side, all blocks would be adding to the same few counters.
    uint64_t stretch = round_up(divide_up(source.quads + LOOSE_QUADS, gridDim.x), WARP);
    team block = {threadIdx.x, blockDim.x, blockIdx.x * stretch, (blockIdx.x + 1) * stretch};
    auto add = [&](uint32_t key, uint32_t length) {
        if (key < counters)
            atomicAdd(&totals[key], Counter(length));
    };
    for_each_quad<4>(
        source, [&](uint4 quad) { warp_runs(quad).for_each(add); }, block);
}
