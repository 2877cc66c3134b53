// Where keys come from, and the loop that hands them to a kernel.
//
// A source is `quads` groups of four keys, read 16 bytes at a time, and up to six loose keys around them. To count
// something else (a predicate, a computed bucket), write a struct with `quads`, `quad` and `loose_key`. A source
// that decodes its keys has `load` and `decode` in place of `quad`: see typed_source.cuh.
#pragma once

#include "strategy.h"

constexpr uint32_t WARP = 32, ALL_LANES = 0xFFFFFFFFu;

struct memory_source {
    const uint32_t *keys;
    uint32_t head, loose; // keys before the first 16-byte boundary; those and the ones after the last
    uint64_t quads;

    memory_source(const uint32_t *first, uint64_t events) : keys(first)
    {
        uint64_t to_boundary = (0 - reinterpret_cast<uintptr_t>(first)) % sizeof(uint4) / sizeof(uint32_t);
        head = to_boundary < events ? to_boundary : events;
        quads = (events - head) / 4;
        loose = events - 4 * quads;
    }
    __device__ const uint4 *address(uint64_t q) const { return reinterpret_cast<const uint4 *>(keys + head) + q; }
    // A streaming load: a key is needed once, so it should not push counters out of the caches.
    __device__ uint4 quad(uint64_t q) const { return __ldcs(address(q)); }
    __device__ uint32_t loose_key(uint32_t i) const
    {
        return i < loose ? keys[i < head ? i : i + 4 * quads] : KEY_MISS;
    }
};

struct generated_source {
    key_generator generator;
    uint32_t loose;
    uint64_t quads;

    generated_source(const key_generator &g, uint64_t events) : generator(g), loose(events % 4), quads(events / 4) {}
    __device__ uint4 hits(distribution d, uint64_t i) const
    {
        return {generator_hit(&generator, d, i), generator_hit(&generator, d, i + 1),
                generator_hit(&generator, d, i + 2), generator_hit(&generator, d, i + 3)};
    }
    __device__ uint4 quad(uint64_t q) const
    {
        uint64_t i = 4 * q;
        distribution d = generator.distribution;
        uint4 keys = d == DISTRIBUTION_UNIFORM ? hits(DISTRIBUTION_UNIFORM, i)
                     : d == DISTRIBUTION_ZIPF  ? hits(DISTRIBUTION_ZIPF, i)
                     : d == DISTRIBUTION_HOT   ? hits(DISTRIBUTION_HOT, i)
                                               : hits(DISTRIBUTION_SORTED, i);
        if (generator.miss_below)
            keys = {unless_miss(keys.x, i), unless_miss(keys.y, i + 1), unless_miss(keys.z, i + 2),
                    unless_miss(keys.w, i + 3)};
        return keys;
    }
    __device__ uint32_t unless_miss(uint32_t key, uint64_t i) const
    {
        return generator_misses(&generator, i) ? KEY_MISS : key;
    }
    __device__ uint32_t loose_key(uint32_t i) const
    {
        return i < loose ? generator_key(&generator, 4 * quads + i) : KEY_MISS;
    }
};

template <class Source>
concept decoding = (Source::QUADS_A_LOAD > 0);

template <class Source>
constexpr uint32_t quads_a_load = 1;
template <decoding Source>
constexpr uint32_t quads_a_load<Source> = Source::QUADS_A_LOAD;

// Whether a load takes more registers than a quad.
template <class Source>
concept wide_loads = (Source::VECTORS > 1);

// Reading is in two steps, so that several loads can be in flight before the first is decoded.
template <class Source>
__device__ __forceinline__ auto start_load(const Source &source, uint64_t q)
{
    if constexpr (decoding<Source>)
        return source.load(q);
    else
        return source.quad(q);
}

template <class Source, class Loaded>
__device__ __forceinline__ uint4 finish_load(const Source &source, const Loaded &loaded, uint32_t part = 0)
{
    if constexpr (decoding<Source>)
        return source.decode(loaded, part);
    else
        return loaded;
}

// The key that the low two bits of `which` name.
__device__ __forceinline__ uint32_t one_of(uint4 quad, uint32_t which)
{
    return which & 2 ? (which & 1 ? quad.w : quad.z) : which & 1 ? quad.y : quad.x;
}

// The loose keys count as two more loads, padded with misses.
constexpr uint32_t LOOSE_QUADS = 2;

// Quad q for any q: past the end it is all misses.
template <class Source>
__device__ __forceinline__ uint4 padded_quad(const Source &source, uint64_t q, uint32_t part = 0)
{
    if (q < source.quads)
        return finish_load(source, start_load(source, q), part);
    if (q >= source.quads + LOOSE_QUADS)
        return {KEY_MISS, KEY_MISS, KEY_MISS, KEY_MISS};
    uint32_t i = 4 * ((q - source.quads) * quads_a_load<Source> + part);
    return {source.loose_key(i), source.loose_key(i + 1), source.loose_key(i + 2), source.loose_key(i + 3)};
}

// For a stream that several blocks read at about the same time: L2 should keep a key for the others. L1 should not, as
// shared memory may have left it hardly room for the loads in flight.
struct reread_source : memory_source {
    __device__ uint4 quad(uint64_t q) const
    {
        uint4 keys;
        asm("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
            : "=r"(keys.x), "=r"(keys.y), "=r"(keys.z), "=r"(keys.w)
            : "l"(address(q)));
        return keys;
    }
};

__device__ __forceinline__ reread_source for_rereading(const memory_source &source)
{
    return {source};
}

template <class Source>
__device__ __forceinline__ Source for_rereading(const Source &source)
{
    return source;
}

// For keys that must not push anything out of L2.
template <class Source>
__device__ __forceinline__ Source for_streaming(const Source &source)
{
    return source;
}

// The threads that share one reading of the stream, or of some of its quads. Everything is in whole warps.
struct team {
    uint32_t rank, size;
    uint64_t first = 0, end = UINT64_MAX;
};

// A thread's number in a block of any shape. Warps are made of consecutive ranks.
__device__ __forceinline__ uint32_t thread_rank()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ uint32_t block_size()
{
    return blockDim.x * blockDim.y * blockDim.z;
}

__device__ __forceinline__ team whole_grid()
{
    uint32_t block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    return {block * block_size() + thread_rank(), gridDim.x * gridDim.y * gridDim.z * block_size()};
}

// Calls visit(uint4) on this thread's share of the stream, with IN_FLIGHT loads issued before the first is used.
// All lanes of a warp make the same number of calls, so visit may use warp-wide intrinsics.
template <int IN_FLIGHT = 2, class Source, class Visit>
__device__ __forceinline__ void for_each_quad(const Source &source, Visit visit, team readers = whole_grid())
{
    uint64_t q = readers.first + readers.rank, stride = readers.size;
    for (; (q | (WARP - 1)) + (IN_FLIGHT - 1) * stride < min(source.quads, readers.end); q += IN_FLIGHT * stride) {
        decltype(start_load(source, q)) loads[IN_FLIGHT];
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            loads[i] = start_load(source, q + i * stride);
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
#pragma unroll
            for (uint32_t part = 0; part < quads_a_load<Source>; part++)
                visit(finish_load(source, loads[i], part));
    }
    for (; q - readers.rank % WARP < min(source.quads + LOOSE_QUADS, readers.end); q += stride)
#pragma unroll
        for (uint32_t part = 0; part < quads_a_load<Source>; part++)
            visit(padded_quad(source, q, part));
}

// The same, a key at a time. Misses are passed on too.
template <int IN_FLIGHT = 2, class Source, class Visit>
__device__ __forceinline__ void for_each_key(const Source &source, Visit visit, team readers = whole_grid())
{
    auto visit_four = [&](uint4 quad) {
        visit(quad.x);
        visit(quad.y);
        visit(quad.z);
        visit(quad.w);
    };
    for_each_quad<IN_FLIGHT>(source, visit_four, readers);
}
