// Sharing out a long stream by ticket (sm_90 and newer). With fixed shares the blocks drift apart, and DRAM serves them
// up to 2% slower than blocks that read at one front. So a team of blocks, one for each window, draws its tiles from a
// counter. A team of two is a cluster and keeps in step, as L2 is much faster for neighbours that read the same keys.
//
// Exact because the counter gives each tile to one team. No team waits for another.
#pragma once

#include "window.cuh"
#include "zeroing.cuh"

// In the scratch, at zero. Only the second is used: on an address that it can foresee, the compiler waits for the draw.
using ticket_counter = uint32_t[2];

// Whether the stream is long enough to repay it, and so short that one block could count it all in 32 bits. A team of
// two has more loads in flight, for which its shared memory must leave L1 room.
inline bool tickets_pay(const count_job *job, uint32_t windows, size_t shared_bytes)
{
    bool fits = windows == 1 || (windows == 2 && shared_bytes + 97 * 1024 <= job->device.shared_bytes_per_sm);
    return fits && job->device.compute_capability >= 90 && !job->generator &&
           (job->key_type == KEY_U32 || job->key_type == KEY_I32) && job->events / job->device.sm_count >= 1 << 19 &&
           job->events <= UINT32_MAX;
}

#if __CUDA_ARCH__ >= 900
#define TEAM_OF(blocks) __cluster_dims__(blocks)

// A barrier, after which every block of the team has the `value` of the thread that `tells` in its own *place.
template <uint32_t WINDOWS>
__device__ __forceinline__ void tell_team(bool tells, uint32_t *place, uint32_t value)
{
    if (tells)
        *place = value;
    if constexpr (WINDOWS == 1)
        return __syncthreads();
    if (tells)
        *static_cast<uint32_t *>(__cluster_map_shared_rank(place, 1)) = value;
    // Only the warp that wrote pays for a fence, which would wait for the loads in flight.
    if (__any_sync(ALL_LANES, tells))
        asm volatile("barrier.cluster.arrive.release.aligned;" ::: "memory");
    else
        asm volatile("barrier.cluster.arrive.relaxed.aligned;" ::: "memory");
    asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
}

// As for_each_quad with a window_team, for a kernel that is declared TEAM_OF(WINDOWS), in blocks of BLOCK_MAX threads.
// A tile is read in halves, so that one is in flight while the other is counted, and takes longer than a draw.
template <uint32_t WINDOWS, class Visit>
__device__ __forceinline__ void for_each_drawn_quad(const memory_source &source, Visit visit, ticket_counter &drawn)
{
    constexpr uint32_t LOADS = 2 * WINDOWS, HALF_QUADS = LOADS * BLOCK_MAX, TILE_QUADS = 2 * HALF_QUADS;
    __shared__ uint32_t next[2]; // in turn, as there is one barrier a tile
    uint32_t teams = gridDim.x / WINDOWS, tiles = source.quads / TILE_QUADS, tile = blockIdx.x / WINDOWS, ticket = 0;
    bool draws = threadIdx.x == blockDim.x - 1 && blockIdx.x % WINDOWS == 0;
    uint4 halves[2][LOADS];
    auto load = [&](uint32_t half) {
        const uint4 *first = source.address(min(tile, tiles - 1) * TILE_QUADS + half * HALF_QUADS + threadIdx.x);
#pragma unroll
        for (uint32_t i = 0; i < LOADS; i++)
            halves[half][i] = __ldcg(first + i * BLOCK_MAX); // the compiler would put a read-only load off
    };
    load(0);
    // A team's first two tiles are fixed. Meanwhile the counter is zeroed, and its other block is seen to have started.
    for (uint32_t turn = 0; tile < tiles; turn++) {
        load(1);
        if (draws)
            await_earlier_kernel();
        for (uint4 quad : halves[0])
            visit(quad);
        tell_team<WINDOWS>(draws && turn, &next[turn % 2], 2 * teams + ticket);
        tile = turn ? next[turn % 2] : tile + teams;
        load(0);
        if (draws)
            ticket = atomicAdd(&drawn[threadIdx.x % 2], 1);
        for (uint4 quad : halves[1])
            visit(quad);
    }
    team rest = window_team(WINDOWS);
    rest.first = tiles * TILE_QUADS;
    for_each_quad<1>(source, visit, rest);
}
#else
#define TEAM_OF(blocks)
#endif
