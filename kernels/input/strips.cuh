// A stream cut into strips of 1024 keys. A warp holds one in registers, and loads the next as it is done with each
// quad.
#pragma once

#include "reading.cuh"

namespace countbench
{

constexpr uint32_t LANE_QUADS = 8, LANE_KEYS = 4 * LANE_QUADS, STRIP_QUADS = WARP * LANE_QUADS,
                   STRIP_KEYS = 4 * STRIP_QUADS;

using strip_keys = uint32_t[LANE_KEYS];

__device__ __forceinline__ uint4 quad_of(const strip_keys &keys, uint32_t i)
{
    return {keys[4 * i], keys[4 * i + 1], keys[4 * i + 2], keys[4 * i + 3]};
}

// A key for each lane, from all over the strip: lane 0 has the first, and lane 31 the last.
__device__ __forceinline__ uint32_t sample_of(const strip_keys &keys)
{
    uint32_t front = one_of({keys[0], keys[5], keys[10], keys[15]}, threadIdx.x);
    return threadIdx.x & 4 ? one_of({keys[16], keys[21], keys[26], keys[31]}, threadIdx.x) : front;
}

template <class Source>
class strip_loader
{
  public:
    const bool exists;

    __device__ strip_loader(const Source &source, uint64_t strip)
        : exists(strip < source.quads / STRIP_QUADS), source(source),
          first((exists ? strip * STRIP_QUADS : 0) + lane_rank())
    {
    }

    // Only for a stream that has a strip. Past the last, it loads the first: under a condition it would wait for the
    // data.
    __device__ void load(strip_keys &keys, uint32_t i) const
    {
        if constexpr (prefetches<Source>)
            if (i == 0)
                source.prefetch(first - lane_rank(), STRIP_QUADS);
        uint4 quad = read_quad(source, first + after_earlier_quads(keys, i) + i * WARP);
        keys[4 * i] = quad.x, keys[4 * i + 1] = quad.y, keys[4 * i + 2] = quad.z, keys[4 * i + 3] = quad.w;
    }

    __device__ void load(strip_keys &keys) const
    {
        if (exists)
#pragma unroll
            for (uint32_t i = 0; i < LANE_QUADS; i++)
                load(keys, i);
    }

  private:
    const Source &source;
    uint64_t first;

    // Always 0, but for wide keys not known until the 64 bytes before have been decoded. Otherwise the compiler starts
    // the whole strip's loads at once, and spills them.
    __device__ uint32_t after_earlier_quads(const strip_keys &keys, uint32_t i) const
    {
        if constexpr (wide_loads<Source>)
            if (constexpr uint32_t AT_ONCE = 4 / Source::VECTORS; i >= AT_ONCE) {
                uint32_t zero = source.head / 16;
#pragma unroll
                for (uint32_t k = 0; k < 4 * AT_ONCE; k++)
                    zero &= keys[(i / AT_ONCE - 1) * 4 * AT_ONCE + k];
                return zero;
            }
        return 0;
    }
};

// The keys that are in no whole strip.
template <class Source>
__device__ __forceinline__ void add_keys_after_strips(const Source &source, const auto &totals)
{
    if (blockIdx.x != gridDim.x - 1)
        return;
    for (uint64_t q = source.quads / STRIP_QUADS * STRIP_QUADS + threadIdx.x; q < source.quads + LOOSE_QUADS;
         q += blockDim.x)
#pragma unroll 1
        for (uint32_t i = 0; i < 4; i++)
            totals.add(one_of(padded_quad(source, q), i), 1);
}

} // namespace countbench
