// Chooses a way to count many keys on many counters, on the device, from a sample. Its places differ at each launch, so
// no stream can count on misleading it. Every way is launched, and those that were not chosen do nothing.
#pragma once

#include "key_cache.cuh"
#include "way.cuh"
#include "zeroing.cuh"

// Of `places`, a random one in the given part. Lanes that ask together for the same part and draw get the same.
__device__ __forceinline__ uint64_t random_place(uint64_t places, uint32_t part, uint32_t parts, uint32_t draw)
{
    uint32_t now = __shfl_sync(ALL_LANES, uint32_t(clock()), 0);
    uint32_t random = generator_random((now * 4 + draw) * parts + part);
    return (part * places + __umul64hi(u64(random) << 32, places)) / parts;
}

struct choices {
    bool fields, sort; // whether that way is launched; the cache always is
    uint32_t counters;
    uint32_t slots;        // of the cache
    uint32_t atomics_most; // for every BLOCK_MAX keys: with more global atomics than that, the cache does not pay
    uint32_t cold_atomic;  // one in a region that the sample has not seen counts as so many, since L2 may not hold it
    uint32_t region_bits;  // log2 of the counters in a region
};

// For one block of BLOCK_MAX threads. Each remembers eight keys, and tries three more against what all have remembered.
class key_sample
{
  public:
    template <class Source>
    __device__ key_sample(const Source &source, const choices &among) : among(among)
    {
        // Lanes read half a cache line together, as one SM would take too long over thousands of lines.
        auto place = [&](uint32_t draw) {
            return random_place(source.quads / GROUP, threadIdx.x / GROUP, BLOCK_MAX / GROUP, draw) * GROUP +
                   threadIdx.x % GROUP;
        };
        auto quad = [&](uint64_t q) { return finish_load(source, start_load(source, q)); };
        uint64_t q = place(0);
        tried = quad(q), nearby = quad(q < NEARBY_QUADS ? q + NEARBY_QUADS : q - NEARBY_QUADS).x;
        remembered[0] = quad(place(1)), remembered[1] = quad(place(2));
    }

    __device__ way choose() const
    {
        // A table of keys, which finds repeats, and a bit for the hash of each key and region.
        __shared__ uint4 room[(KEYS + MARKS / 32) / 4];
        uint32_t *keys = reinterpret_cast<uint32_t *>(room), *marks = keys + KEYS;
        for (uint32_t i = threadIdx.x; i < sizeof room / sizeof *room; i += BLOCK_MAX)
            room[i] = {};
        // The other ways are at their best on keys that mostly lie close together.
        bool close = __syncthreads_count(tried.x < among.counters && tried.x - nearby + 128 < 256) >= BLOCK_MAX / 2;
        if (close && among.fields != among.sort)
            return among.sort ? way::SORT : way::FIELDS;
        uint32_t repeats = 0;
#pragma unroll 1
        for (uint32_t i = 0; i < 4; i++)
            repeats +=
                remember(one_of(remembered[0], i), keys, marks) + remember(one_of(remembered[1], i), keys, marks);
        __syncthreads();

        uint32_t atomics = 0, distinct = 0;
#pragma unroll
        for (uint32_t i = 1; i < 4; i++)
            atomics += atomics_for(one_of(tried, i), one_of(tried, i - 1), marks);
        for (uint32_t i = threadIdx.x; i < MARKS / 32; i += BLOCK_MAX)
            distinct += __popc(marks[i]);
        repeats = block_sum<1>(repeats);
        sum_both(atomics, distinct);

        if (!close && atomics <= 3 * among.atomics_most && distinct <= among.slots / 2)
            return way::CACHE;
        bool scattered = repeats <= 16 + KEYS * KEYS / 2 / among.counters; // as few repeats as uniform keys would have
        return !among.sort || (among.fields && scattered) ? way::FIELDS : way::SORT;
    }

  private:
    static constexpr uint32_t KEYS = 8 * BLOCK_MAX, MARKS = 96 * BLOCK_MAX, GROUP = 4, NEARBY_QUADS = 16;
    const choices &among;
    uint4 remembered[2], tried;
    uint32_t nearby; // a key from a little before the tried ones

    // Over the block. Both sums are below 2^16.
    static __device__ void sum_both(uint32_t &first, uint32_t &second)
    {
        uint32_t sums = block_sum<2>(first << 16 | second);
        first = sums >> 16, second = sums & 0xFFFF;
    }

    // What a key would cost the cache. Runs are no reason to take it over narrow counters, which are faster on them.
    __device__ uint32_t atomics_for(uint32_t key, uint32_t before, const uint32_t *marks) const
    {
        if (key >= among.counters || (key == before && among.sort) || marked(marks, key))
            return 0;
        return marked(marks, region_of(key)) ? 1 : among.cold_atomic;
    }

    // A value that is no key.
    __device__ uint32_t region_of(uint32_t key) const
    {
        return ~(key >> among.region_bits);
    }

    static __device__ uint32_t mark_of(uint32_t value)
    {
        return generator_scale(generator_random(value), MARKS);
    }

    static __device__ void mark(uint32_t *marks, uint32_t value)
    {
        atomicOr(&marks[mark_of(value) / 32], 1u << mark_of(value) % 32);
    }

    static __device__ bool marked(const uint32_t *marks, uint32_t value)
    {
        return marks[mark_of(value) / 32] >> mark_of(value) % 32 & 1;
    }

    // Returns whether the key repeats an earlier one, where that matters. For whole warps.
    __device__ bool remember(uint32_t key, uint32_t *keys, uint32_t *marks) const
    {
        if (key_cache::repeats_neighbour(key) || key >= among.counters)
            return key < among.counters;
        mark(marks, key);
        if (among.cold_atomic > 1)
            mark(marks, region_of(key));
        return among.fields && among.sort && atomicExch(&keys[mark_of(key) % KEYS], ~key) == ~key;
    }
};

// Block 0 samples while the others zero.
template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX) zero_and_sample(Source source, choices among, way *chosen, zeroing zeroed)
{
    let_next_kernel_start();
    if (blockIdx.x)
        return zeroed.run({whole_grid().rank - BLOCK_MAX, whole_grid().size - BLOCK_MAX});
    way best = key_sample(source, among).choose();
    if (threadIdx.x == 0)
        *chosen = best;
}
