// Chooses the route for many keys on many counters, on the device, from a sample. Every route that the sizes allow is
// launched, and those that were not chosen do nothing.
#pragma once

#include "../input/logged.cuh"
#include "../routes/route.cuh"
#include "../routes/zeroing.cuh"

namespace countbench
{

struct choices {
    bool packed, partition; // whether that route is launched; the cache always is
    uint32_t counters, seed;
    uint32_t slots;        // of the cache
    uint32_t atomics_most; // for every BLOCK_MAX keys: with more global atomics than that, the cache does not pay
    uint32_t cold_atomic;  // one in a region that the sample has not seen counts as so many, since L2 may not hold it
    uint32_t region_bits;  // log2 of the counters in a region
    float equal_most;      // the chance that two keys are equal, up to which narrow fields beat partition
};

// For one block of BLOCK_MAX threads. Each remembers eight keys, and tries four more against what all have remembered.
class key_sample
{
  public:
    template <class Source>
    __device__ key_sample(const Source &source, const choices &among) : among(among)
    {
        // Lanes read half a cache line together, as one SM would take too long over thousands of lines.
        auto place = [&](uint32_t draw) {
            return sample_place(source.quads / GROUP, threadIdx.x / GROUP, BLOCK_MAX / GROUP, among.seed + draw) *
                       GROUP +
                   threadIdx.x % GROUP;
        };
        uint64_t q = place(0);
        tried = read_quad(source, q),
        nearby = read_quad(source, q < NEARBY_QUADS ? q + NEARBY_QUADS : q - NEARBY_QUADS).x;
        before = read_quad(source, q - (q != 0)).w;
        remembered[0] = read_quad(source, place(1)), remembered[1] = read_quad(source, place(2));
    }

    __device__ route choose() const
    {
        // A count for the hash of each key, which finds pairs, and a bit for the hash of each key and region.
        __shared__ uint4 room[(KEYS + MARKS / 32) / 4];
        uint32_t *counts = reinterpret_cast<uint32_t *>(room), *marks = counts + KEYS;
        for (uint32_t i = threadIdx.x; i < sizeof room / sizeof *room; i += BLOCK_MAX)
            room[i] = {};
        // The other routes are at their best on keys that mostly lie close together.
        bool close = __syncthreads_count(tried.x < among.counters && tried.x - nearby + 128 < 256) >= BLOCK_MAX / 2;
        if (close && among.packed != among.partition)
            return among.partition ? route::PARTITION : route::PACKED;
        uint32_t pairs = 0;
#pragma unroll 1
        for (uint32_t i = 0; i < 4; i++)
            pairs +=
                remember(one_of(remembered[0], i), counts, marks) + remember(one_of(remembered[1], i), counts, marks);
        __syncthreads();

        uint32_t atomics = 0, distinct = 0;
        // The first key too, or runs that start with a quad would seem to cost nothing. The loop is not unrolled, as
        // this code runs once, and takes longer to fetch than to run.
#pragma unroll 1
        for (uint32_t i = 0, previous = before; i < 4; previous = one_of(tried, i++))
            atomics += atomics_for(one_of(tried, i), previous, marks);
        for (uint32_t i = 0; i < MARKS / 32; i += BLOCK_MAX)
            distinct += __popc(marks[i + threadIdx.x]);
        pairs = block_sum<0>(pairs), atomics = block_sum<1>(atomics), distinct = block_sum<2>(distinct);

        if (!close && atomics <= 4 * among.atomics_most && distinct <= among.slots / 2)
            return route::CACHED;
        bool scattered = pairs <= KEYS * KEYS / 2 * (among.equal_most + 1.0f / KEYS); // unequal keys share hashes too
        return !among.partition || (among.packed && scattered) ? route::PACKED : route::PARTITION;
    }

  private:
    static constexpr uint32_t KEYS = 8 * BLOCK_MAX, MARKS = 96 * BLOCK_MAX, GROUP = 4, NEARBY_QUADS = 16;
    static constexpr uint32_t CROWD = 4096, CROWDED_ATOMIC = 8;
    const choices &among;
    uint4 remembered[2], tried;
    uint32_t before, nearby; // the key before the tried ones, and one from a little further back

    // What a key would cost the cache. Runs are no reason to take it over narrow counters, which are faster on them.
    __device__ uint32_t atomics_for(uint32_t key, uint32_t previous, const uint32_t *marks) const
    {
        if (key >= among.counters || (key == previous && among.partition) || marked(marks, key))
            return 0;
        // Atomics on the few cache lines around a frequent key queue.
        if (key - remembered[0].x + CROWD / 2 < CROWD)
            return CROWDED_ATOMIC;
        return among.cold_atomic == 1 || marked(marks, region_of(key)) ? 1 : among.cold_atomic;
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

    // Returns the pairs that the key makes with earlier ones, where that matters. For whole warps. A lane that repeats
    // its neighbour stays out of the table, where it would queue, and stands for so many that runs are not scattered.
    __device__ uint32_t remember(uint32_t key, uint32_t *counts, uint32_t *marks) const
    {
        if (repeats_neighbour(key) || key >= among.counters)
            return key < among.counters ? 128 : 0;
        mark(marks, key);
        if (among.cold_atomic > 1)
            mark(marks, region_of(key));
        return among.packed && among.partition ? atomicAdd(&counts[mark_of(key) % KEYS], 1) : 0;
    }
};

// Block 0 samples while the others zero.
template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    zero_and_sample(const __grid_constant__ Source source, choices among, route *chosen, zeroing zeroed)
{
    assume_one_dimension();
    let_next_kernel_start();
    if (blockIdx.x)
        return zeroed.run({whole_grid().rank - BLOCK_MAX, whole_grid().size - BLOCK_MAX});
    route best = key_sample(as_written(source), among).choose();
    if (threadIdx.x == 0)
        *chosen = best;
}

} // namespace countbench
