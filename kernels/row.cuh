// A stream cut into rows of 1024 keys. A warp holds a row in registers, and loads the next as it finishes with each
// quad.
#pragma once

#include "block.cuh"

constexpr uint32_t LANE_QUADS = 8, LANE_KEYS = 4 * LANE_QUADS, ROW_QUADS = WARP * LANE_QUADS, ROW_KEYS = 4 * ROW_QUADS;

using row_keys = uint32_t[LANE_KEYS];

__device__ __forceinline__ uint4 quad_of(const row_keys &keys, uint32_t i)
{
    return {keys[4 * i], keys[4 * i + 1], keys[4 * i + 2], keys[4 * i + 3]};
}

// A key for each lane, from all over the row: lane 0 has the first, and lane 31 the last.
__device__ __forceinline__ uint32_t sample_of(const row_keys &keys)
{
    uint32_t front = one_of({keys[0], keys[5], keys[10], keys[15]}, threadIdx.x);
    return threadIdx.x & 4 ? one_of({keys[16], keys[21], keys[26], keys[31]}, threadIdx.x) : front;
}

template <class Source>
class row_loader
{
  public:
    const bool exists;

    __device__ row_loader(const Source &source, uint64_t row)
        : exists(row < source.quads / ROW_QUADS), source(source),
          first((exists ? row * ROW_QUADS : 0) + threadIdx.x % WARP)
    {
    }

    // Only for a stream that has a row. Past the last, it loads the first: under a condition it would wait for the
    // data.
    __device__ void load(row_keys &keys, uint32_t i) const
    {
        uint4 quad = finish_load(source, start_load(source, first + after_earlier_quads(keys, i) + i * WARP));
        keys[4 * i] = quad.x, keys[4 * i + 1] = quad.y, keys[4 * i + 2] = quad.z, keys[4 * i + 3] = quad.w;
    }

    __device__ void load(row_keys &keys) const
    {
        if (exists)
#pragma unroll
            for (uint32_t i = 0; i < LANE_QUADS; i++)
                load(keys, i);
    }

  private:
    const Source &source;
    uint64_t first;

    // Always 0, but for wide keys not known until the two quads before have been decoded. Otherwise the compiler starts
    // the whole row's loads at once, and spills them.
    __device__ uint32_t after_earlier_quads(const row_keys &keys, uint32_t i) const
    {
        if constexpr (wide_loads<Source>)
            if (i >= 2) {
                uint32_t zero = source.head / 16;
#pragma unroll
                for (uint32_t k = 0; k < 8; k++)
                    zero &= keys[i / 2 * 8 - 8 + k];
                return zero;
            }
        return 0;
    }
};

// The keys that are in no whole row.
template <class Source>
__device__ __forceinline__ void add_rowless_keys(const Source &source, const auto &totals)
{
    if (blockIdx.x != gridDim.x - 1)
        return;
    for (uint64_t q = source.quads / ROW_QUADS * ROW_QUADS + threadIdx.x; q < source.quads + LOOSE_QUADS;
         q += blockDim.x)
#pragma unroll 1
        for (uint32_t i = 0; i < 4; i++)
            totals.add(one_of(padded_quad(source, q), i), 1);
}
