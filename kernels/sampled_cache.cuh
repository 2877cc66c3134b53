// For many counters of which few are used, or keys that come in runs. Each block takes a stretch of the stream. Keys
// from random places in it claim the slots of a large cache; a key that has none goes to the totals, with the rest of
// its run.
//
// Those global atomics do not queue: a key that is frequent anywhere in a stretch has a slot, and one that is frequent
// only for a moment meets few other blocks, as each starts at a random place.
//
// Exact because a slot that is claimed keeps its key, and a block sees fewer than 2^32 keys.
#pragma once

#include "row.cuh"
#include "run_length.cuh"
#include "sample.cuh"

// A key is in the slot that it hashes to, or else in the other of that pair. Misses count in the empty slots.
class paired_slots
{
  public:
    static constexpr size_t bytes(uint32_t slots) { return (2 * slots + 1) * sizeof(uint32_t); }

    // For the whole block. `slots` is a power of two.
    __device__ explicit paired_slots(uint32_t slots) : table_bytes(slots * sizeof(uint32_t))
    {
        for (uint32_t at = threadIdx.x * sizeof(uint4); at < table_bytes; at += BLOCK_MAX * sizeof(uint4))
            *shared_at<uint4>(at) = {KEY_MISS, KEY_MISS, KEY_MISS, KEY_MISS}, *shared_at<uint4>(table_bytes + at) = {};
        __syncthreads();
    }

    // For whole warps.
    __device__ void claim(uint32_t key) const
    {
        uint32_t found = key_cache::repeats_neighbour(key) ? key : atomicCAS(tag(slot_of(key)), KEY_MISS, key);
        if (found != KEY_MISS && found != key)
            atomicCAS(tag(slot_of(key) ^ OTHER), KEY_MISS, key);
        __syncwarp();
    }

    // Counts the keys that have a slot, and turns them into misses.
    __device__ void take_four(uint32_t *keys) const
    {
        uint32_t slots[4], found[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            found[i] = *tag(slots[i] = slot_of(keys[i]));
#pragma unroll
        for (int i = 0; i < 4; i++)
            if (found[i] != keys[i])
                found[i] = *tag(slots[i] ^= OTHER);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            atomicAdd(count(found[i] == keys[i] ? slots[i] : table_bytes), 1); // a spare is cheaper than a branch
            keys[i] = found[i] == keys[i] ? KEY_MISS : keys[i];
        }
    }

    __device__ void flush(const ranged_totals &totals) const
    {
#pragma unroll 2
        for (uint32_t slot = threadIdx.x * sizeof(uint32_t); slot < table_bytes; slot += BLOCK_MAX * sizeof(uint32_t))
            if (uint32_t found = *count(slot))
                totals.add(*tag(slot), found);
    }

  private:
    static constexpr uint32_t OTHER = sizeof(uint32_t); // a slot is an offset in bytes
    uint32_t table_bytes, salt = generator_random(blockIdx.x);

    __device__ uint32_t *tag(uint32_t slot) const
    {
        return shared_at<uint32_t>(slot);
    }
    __device__ uint32_t *count(uint32_t slot) const
    {
        return shared_at<uint32_t>(table_bytes + slot);
    }

    // Each block has its own hash, or a frequent key could go without a slot in all of them.
    __device__ uint32_t slot_of(uint32_t key) const
    {
        uint32_t mixed = key * key_cache::GOLDEN + salt;
        return __umulhi(mixed, mixed) & (table_bytes - sizeof(uint32_t));
    }
};

// Adds those of four keys that are no misses. For whole warps.
__device__ __forceinline__ void add_what_is_left(const uint32_t *keys, const ranged_totals &totals)
{
    if (!__any_sync(ALL_LANES, (keys[0] & keys[1] & keys[2] & keys[3]) != KEY_MISS))
        return;
    uint32_t lengths[4] = {1, 1, 1, 1};
    if (__any_sync(ALL_LANES, keys[1] == keys[2] && keys[1] != KEY_MISS))
        warp_runs({keys[0], keys[1], keys[2], keys[3]}).measure(lengths);
#pragma unroll
    for (int i = 0; i < 4; i++)
        totals.add(lengths[i] ? keys[i] : KEY_MISS, lengths[i]);
    __syncwarp();
}

// A stretch is `rows` long. Each draw is eight keys for every thread.
template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    sampled_cache(const __grid_constant__ Source source, uint32_t rows, uint32_t draws, uint32_t slots,
                  const __grid_constant__ ranged_totals totals, const way *chosen)
{
    let_next_kernel_start();
    await_earlier_kernel();
    if (passed_over(chosen, way::CACHE))
        return;
    paired_slots cache(slots);
    uint64_t first = uint64_t(blockIdx.x) * rows;
#pragma unroll 1
    for (uint32_t draw = 0; draw < draws; draw++) {
        uint64_t pair = random_place(rows * (ROW_QUADS / 2), threadIdx.x, BLOCK_MAX, draw);
        uint64_t q = min(first * ROW_QUADS + 2 * pair, source.quads - 2);
        uint4 front = finish_load(source, start_load(source, q)), back = finish_load(source, start_load(source, q + 1));
#pragma unroll 1
        for (uint32_t i = 0; i < 4; i++)
            for (uint32_t key : {one_of(front, i), one_of(back, i)})
                cache.claim(totals.holds(key) ? key : KEY_MISS);
    }

    uint32_t start = generator_scale(generator_random(blockIdx.x), rows), turn = warp_rank();
    auto row_of = [&](uint32_t nth) {
        return row_loader(source, nth < rows ? first + min(start + nth, start + nth - rows) : UINT64_MAX);
    };
    row_keys keys = {};
    row_of(turn).load(keys);
    __syncthreads();
    while (turn < rows) {
        if (row_of(turn).exists)
#pragma unroll
            for (uint32_t i = 0; i < LANE_KEYS; i += 4) {
                cache.take_four(keys + i);
                add_what_is_left(keys + i, totals);
            }
        row_of(turn += BLOCK_MAX / WARP).load(keys);
    }
    __syncthreads();
    cache.flush(totals);
    add_rowless_keys(source, totals);
}

inline uint32_t sampled_cache_slots(const count_job *job)
{
    uint32_t slots = 16384;
    while (paired_slots::bytes(slots) > job->device.shared_bytes_per_block)
        slots /= 2;
    return slots;
}

template <class Source>
int sampled_cache_launch(const count_job *job, Source source, const way *chosen)
{
    uint32_t slots = sampled_cache_slots(job),
             blocks = std::max<uint64_t>(job->device.sm_count, 1 + (job->events >> 31));
    uint32_t rows = divide_up(source.quads / ROW_QUADS, blocks), draws = rows < 256 ? 1 : rows < 1024 ? 2 : 3;
    return launch_overlapping(sampled_cache<Source>, job, {blocks, BLOCK_MAX, paired_slots::bytes(slots)}, source, rows,
                              draws, slots, ranged_totals(job), chosen);
}
