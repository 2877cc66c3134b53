// A queue of the tiles of a long stream (sm_90 and newer). With fixed shares the blocks drift apart, and DRAM serves
// them up to 2% slower than blocks that read at one front. So a team of blocks, one for each window, draws its tiles
// from a counter. A team of two is a cluster and keeps in step, as L2 is much faster for neighbours that read the same
// keys.
//
// Exact because the counter gives each tile to one team. No team waits for another.
#pragma once

#include "../input/reading.cuh"
#include "zeroing.cuh"

namespace countbench
{

// In the scratch, at zero. Only the second is used: on an address that it can foresee, the compiler waits for the draw.
using tile_counter = uint32_t[2];

#if __CUDA_ARCH__ >= 900
#define TEAM_OF(blocks) __cluster_dims__(blocks)

// Passes each next tile from one thread to its whole team, and keeps the team within half a tile of each other.
template <uint32_t WINDOWS>
class tile_relay
{
  public:
    __device__ tile_relay()
    {
        if constexpr (WINDOWS > 1) {
            if (threadIdx.x < 2)
                places()[threadIdx.x] = 0;
            __cluster_barrier_arrive(), __cluster_barrier_wait();
        }
    }

    // For all threads, like `hear`, which follows it.
    __device__ void tell(bool tells, uint32_t tile)
    {
        uint32_t *place = &places()[turn ^= 1];
        if (tells)
            for (uint32_t block = 0; block < WINDOWS; block++)
                *static_cast<volatile uint32_t *>(block ? __cluster_map_shared_rank(place, block) : place) = tile;
        if constexpr (WINDOWS > 1)
            asm volatile("barrier.cluster.arrive.relaxed.aligned;" ::: "memory");
    }

    // A fence across the cluster would wait for the loads in flight. Tiles only rise, so a reader can tell a new one.
    __device__ uint32_t hear(uint32_t last_tile) const
    {
        if constexpr (WINDOWS > 1)
            asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
        else
            __syncthreads();
        uint32_t tile;
        do
            tile = *static_cast<volatile uint32_t *>(&places()[turn]);
        while (WINDOWS > 1 && __any_sync(ALL_LANES, tile <= last_tile));
        return tile;
    }

  private:
    uint32_t turn = 0;

    static __device__ uint32_t *places()
    {
        __shared__ uint32_t in_turn[2];
        return in_turn;
    }
};

// As for_each_quad with a window_team, for a kernel that is declared TEAM_OF(WINDOWS), in blocks of BLOCK_MAX threads.
// A tile is read in halves, so that one is in flight while the other is counted, and takes longer than a draw.
template <uint32_t WINDOWS, class Visit>
__device__ __forceinline__ void for_each_drawn_quad(const memory_source &source, Visit visit, tile_counter &drawn)
{
    constexpr uint32_t LOADS = 2 * WINDOWS, HALF_QUADS = LOADS * BLOCK_MAX, TILE_QUADS = 2 * HALF_QUADS;
    uint32_t teams = gridDim.x / WINDOWS, tiles = source.quads / TILE_QUADS, tile = blockIdx.x / WINDOWS;
    uint32_t drawn_tile = tile - teams; // the first tiles are fixed, while the counter is zeroed
    bool draws = threadIdx.x == blockDim.x - 1 && blockIdx.x % WINDOWS == 0;
    uint4 halves[2][LOADS];
    auto load = [&](uint32_t half) {
        const uint4 *first = source.address(min(tile, tiles - 1) * TILE_QUADS + half * HALF_QUADS + threadIdx.x);
#pragma unroll
        for (uint32_t i = 0; i < LOADS; i++)
            halves[half][i] = __ldcg(first + i * BLOCK_MAX); // the compiler would put a read-only load off
    };
    tile_relay<WINDOWS> relay;
    load(0);
    while (tile < tiles) {
        relay.tell(draws, 2 * teams + drawn_tile);
        load(1);
        if (draws) {
            await_earlier_kernel();
            drawn_tile = atomicAdd(&drawn[threadIdx.x % 2], 1);
        }
        for (uint4 quad : halves[0])
            visit(quad);
        tile = relay.hear(tile);
        load(0);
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

} // namespace countbench
