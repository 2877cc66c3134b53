// Where keys come from. A source is `quads` loads of 16 bytes or more, and a few loose keys around them.
#pragma once

#include "../countbench/threads.cuh"
#include "bins.cuh"
#include "generator.h"

#include <type_traits>

namespace countbench
{

enum class caching {
    NORMAL,
    ONCE,   // a key is needed once, so it should not push counters out of the caches
    L2_ONLY // other blocks will want it soon, but shared memory may have left L1 hardly room for the loads in flight
};

template <caching CACHING>
__device__ __forceinline__ uint4 load_16_bytes(const uint4 *address)
{
    if constexpr (CACHING == caching::L2_ONLY) {
        uint4 words;
        asm("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
            : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
            : "l"(address));
        return words;
    } else
        return CACHING == caching::ONCE ? __ldcs(address) : __ldg(address);
}

// Keys in memory, decoded as they are read. A load is 16 bytes, or four keys if that is more.
template <class Key, class Decoder = integer_keys, caching CACHING = caching::NORMAL>
struct stored_source {
    static constexpr u32 VECTORS = sizeof(Key) == 8 ? 2 : 1, KEYS = VECTORS * sizeof(uint4) / sizeof(Key);
    static constexpr u32 QUADS_A_LOAD = KEYS / 4;
    struct loaded {
        uint4 vectors[VECTORS];
    };

    const Key *keys;
    u32 head, loose; // keys before the first 16-byte boundary; those and the ones after the last load
    uint64_t quads;
    Decoder decoder;

    __host__ __device__ stored_source(const void *first, uint64_t events, Decoder decoder = {})
        : keys(static_cast<const Key *>(first)), decoder(decoder)
    {
        uint64_t to_boundary = (0 - reinterpret_cast<uintptr_t>(first)) % sizeof(uint4) / sizeof(Key);
        head = to_boundary < events ? to_boundary : events;
        quads = (events - head) / KEYS;
        loose = events - KEYS * quads;
    }
    template <caching OTHER>
    __device__ explicit stored_source(const stored_source<Key, Decoder, OTHER> &same)
        : keys(same.keys), head(same.head), loose(same.loose), quads(same.quads), decoder(same.decoder)
    {
    }

    __device__ const uint4 *address(uint64_t q) const
    {
        return reinterpret_cast<const uint4 *>(keys + head) + q * VECTORS;
    }
    __device__ loaded load(uint64_t q) const
    {
        loaded got;
#pragma unroll
        for (u32 i = 0; i < VECTORS; i++)
            got.vectors[i] = load_16_bytes<CACHING>(address(q) + i);
        return got;
    }
    __device__ uint4 decode(const loaded &got, u32 quad) const
    {
        Key stored[KEYS];
        memcpy(stored, &got, sizeof got);
        const Key *four = stored + 4 * quad;
        if constexpr (std::is_same_v<Decoder, float_bins>) { // one branch for all four
            u32 bins[4];
            decoder(stored, bins);
            return {bins[0], bins[1], bins[2], bins[3]};
        } else
            return {decoder(four[0]), decoder(four[1]), decoder(four[2]), decoder(four[3])};
    }
    __device__ uint4 quad(uint64_t q) const
    {
        return decode(load(q), 0);
    }
    __device__ u32 loose_key(u32 i) const
    {
        return i < loose ? decoder(keys[i < head ? i : i + KEYS * quads]) : NO_KEY;
    }
};

// An i32 needs no decoding either: read as a u32, a negative key is past every counter.
using memory_source = stored_source<u32, integer_keys, caching::ONCE>;

// The same keys, for a stream that several blocks read at about the same time.
__device__ __forceinline__ auto for_rereading(const memory_source &source)
{
    return stored_source<u32, integer_keys, caching::L2_ONLY>(source);
}

template <class Source>
__device__ __forceinline__ const Source &for_rereading(const Source &source)
{
    return source;
}

// The same keys, where they must not push anything out of L2.
template <class Key, class Decoder>
__device__ __forceinline__ auto for_streaming(const stored_source<Key, Decoder> &source)
{
    return stored_source<Key, Decoder, caching::ONCE>(source);
}

template <class Source>
__device__ __forceinline__ const Source &for_streaming(const Source &source)
{
    return source;
}

// Keys that are computed in registers.
struct generated_source {
    key_generator generator;
    u32 loose;
    uint64_t quads;

    generated_source(const key_generator &g, uint64_t events) : generator(g), loose(events % 4), quads(events / 4) {}
    __device__ uint4 hits(distribution d, uint64_t i) const
    {
        return {generator_hit(&generator, d, i), generator_hit(&generator, d, i + 1),
                generator_hit(&generator, d, i + 2), generator_hit(&generator, d, i + 3)};
    }
    __device__ uint4 sorted_hits(uint64_t i) const
    {
        uint64_t step = generator.sorted_step, place = i * step;
        auto next = [&] { return generator_sorted(&generator, place += step); };
        return {generator_sorted(&generator, place), next(), next(), next()};
    }
    __device__ uint4 quad(uint64_t q) const
    {
        uint64_t i = 4 * q;
        distribution d = generator.distribution;
        uint4 keys = d == DISTRIBUTION_UNIFORM ? hits(DISTRIBUTION_UNIFORM, i)
                     : d == DISTRIBUTION_ZIPF  ? hits(DISTRIBUTION_ZIPF, i)
                     : d == DISTRIBUTION_HOT   ? hits(DISTRIBUTION_HOT, i)
                                               : sorted_hits(i);
        if (generator.miss_below)
            keys = {unless_miss(keys.x, i), unless_miss(keys.y, i + 1), unless_miss(keys.z, i + 2),
                    unless_miss(keys.w, i + 3)};
        return keys;
    }
    __device__ u32 unless_miss(u32 key, uint64_t i) const { return generator_misses(&generator, i) ? NO_KEY : key; }
    __device__ u32 loose_key(u32 i) const { return i < loose ? generator_key(&generator, 4 * quads + i) : NO_KEY; }
};

// Whether a source has `load` and `decode`, so that several loads can be in flight before the first is decoded.
template <class Source>
concept decoding = (Source::QUADS_A_LOAD > 0);

// Whether it has `prefetch`, for quads that it can only read one after another.
template <class Source>
concept prefetches = requires(const Source &source)
{
    source.prefetch(0, 0);
};

// Whether a load takes more registers than a quad.
template <class Source>
concept wide_loads = (Source::VECTORS > 1);

template <class Source>
constexpr u32 quads_a_load = 1;
template <decoding Source>
constexpr u32 quads_a_load<Source> = Source::QUADS_A_LOAD;

} // namespace countbench
