// A stream cut into tiles, for kernels that choose how to count each one.
#pragma once

#include "block.cuh"

constexpr uint32_t THREAD_QUADS = 8, THREAD_KEYS = 4 * THREAD_QUADS; // of a tile, for a block that holds all of it

struct tiling {
    uint32_t tiles, tile_quads;
    const uint8_t *scattered; // for each tile, whether a sample found its keys scattered; or null
    bool prefetch;
};

inline tiling tile_stream(const count_job *job, uint32_t threads)
{
    return {uint32_t(job->events / 4 / (threads * THREAD_QUADS) + 1), threads * THREAD_QUADS, nullptr, true};
}

// Tiles first, first + step and so on, but only those that are scattered, or only those that are not. Whole warps walk.
class tile_walk
{
  public:
    __device__ tile_walk(uint32_t first, uint32_t step) : start(first - WARP * step), ahead(0) {}

    // Past the last tile, `tiles`.
    __device__ uint32_t next(const tiling &stream, uint32_t step, bool scattered)
    {
        while (!ahead) {
            if (start + WARP * step >= stream.tiles)
                return stream.tiles;
            start += WARP * step;
            uint32_t tile = start + threadIdx.x % WARP * step;
            ahead = __ballot_sync(ALL_LANES,
                                  tile < stream.tiles && (!stream.scattered || stream.scattered[tile] == scattered));
        }
        uint32_t tile = start + (__ffs(ahead) - 1) * step;
        ahead &= ahead - 1;
        return tile;
    }

  private:
    uint32_t start, ahead;
};

// A warp reads QUADS * 128 consecutive keys from quad `first` on. Past the last whole quad they are misses.
template <uint32_t QUADS, class Source>
__device__ __forceinline__ void load_keys(const Source &source, uint64_t first, uint32_t (&keys)[4 * QUADS])
{
    auto keep = [&](uint32_t i, uint4 quad) {
        keys[4 * i] = quad.x, keys[4 * i + 1] = quad.y, keys[4 * i + 2] = quad.z, keys[4 * i + 3] = quad.w;
    };
    uint64_t q = first + threadIdx.x % WARP;
    if (first + QUADS * WARP > source.quads) {
#pragma unroll
        for (uint32_t i = 0; i < QUADS; i++)
            keep(i, q + i * WARP < source.quads ? finish_load(source, start_load(source, q + i * WARP))
                                                : uint4{KEY_MISS, KEY_MISS, KEY_MISS, KEY_MISS});
        return;
    }
    constexpr uint32_t BATCH = sizeof start_load(source, q) > sizeof(uint4) ? 2 : QUADS; // what registers can hold
#pragma unroll
    for (uint32_t done = 0; done < QUADS; done += BATCH) {
        decltype(start_load(source, q)) loads[BATCH];
#pragma unroll
        for (uint32_t i = 0; i < BATCH; i++)
            loads[i] = start_load(source, q + (done + i) * WARP);
#pragma unroll
        for (uint32_t i = 0; i < BATCH; i++)
            keep(done + i, finish_load(source, loads[i]));
    }
}

// Asks L2 for a warp's quads, so that DRAM stays busy while the block counts.
template <class Source>
__device__ __forceinline__ void prefetch_quads(const Source &source, uint64_t first, uint32_t quads)
{
#if __CUDA_ARCH__ >= 900
    if constexpr (requires { source.address(first); })
        if (threadIdx.x % WARP == 0 && first + quads <= source.quads)
            asm volatile(
                "cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(__cvta_generic_to_global(source.address(first))),
                "r"(uint32_t(quads * sizeof *source.address(first))));
#endif
}

// The few keys that no tile holds.
template <class Source>
__device__ __forceinline__ void add_loose_keys(const Source &source, const ranged_totals &totals)
{
    if (blockIdx.x == 0 && threadIdx.x < 4 * LOOSE_QUADS)
        totals.add(source.loose_key(threadIdx.x), 1);
}
