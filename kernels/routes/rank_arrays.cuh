// Reading keys and writing their ranks, for every integer type and alignment.
//
// A warp takes 32 neighbours at a time, one for each lane, which keeps them in order and needs no alignment. The types
// are chosen at run time, once for many keys, so a kernel is compiled only once.
#pragma once

#include "../countbench/ranks.cuh"
#include "route.cuh"

namespace countbench
{

constexpr uint32_t TAKES_EVERY_RANKED_JOB =
    TAKES_RANKS | TAKES_ONLY_RANKED | TAKES_KEY_TYPES | TAKES_ANY_VALUES | TAKES_ACCUMULATE;

// The counters that the type of the keys can name. Read as unsigned, a negative key is then past the last.
inline uint32_t ranked_counters(const count_job *job)
{
    size_t bits = 8 * key_bytes(job->key_type) - (key_kind(job->key_type) == KIND_SIGNED);
    return bits < 32 ? std::min(job->counters, 1u << bits) : job->counters;
}

inline size_t block_ranker_bytes(const count_job *job)
{
    return job->counter_type == COUNTER_U64 ? block_ranker<u64>::bytes(ranked_counters(job))
                                            : block_ranker<uint32_t>::bytes(ranked_counters(job));
}

// Calls use(Key()), for the unsigned type of that size.
#pragma nv_exec_check_disable
template <class Use>
__host__ __device__ __forceinline__ auto with_key_width(uint32_t bytes, Use use)
{
    if (bytes == sizeof(uint32_t))
        return use(uint32_t());
    if (bytes == sizeof(u64))
        return use(u64());
    return bytes == sizeof(uint16_t) ? use(uint16_t()) : use(uint8_t());
}

template <class Key>
__host__ __device__ __forceinline__ uint32_t narrowed(Key key)
{
    return u64(key) >> 32 ? NO_KEY : uint32_t(key);
}

// An array of totals or ranks, of either width.
struct counter_array {
    void *values;
    bool wide;

    __host__ __device__ u64 get(u64 index) const
    {
        return wide ? static_cast<u64 *>(values)[index] : static_cast<uint32_t *>(values)[index];
    }
    __host__ __device__ void set(u64 index, u64 value) const
    {
        if (wide)
            static_cast<u64 *>(values)[index] = value;
        else
            static_cast<uint32_t *>(values)[index] = uint32_t(value);
    }
};

struct rank_arrays {
    const void *keys;
    counter_array ranks, totals;
    u64 events;
    uint32_t counters, key_size;
    bool accumulate;

    explicit rank_arrays(const count_job *job)
        : keys(job->typed_keys), ranks{job->ranks, job->counter_type == COUNTER_U64}, totals{job->totals, ranks.wide},
          events(job->events), counters(ranked_counters(job)), key_size(key_bytes(job->key_type)),
          accumulate(job->accumulate)
    {
    }

    // Keys `first`, `first` + 32 and so on, as they are stored. Past the end they are all ones.
    template <class Key, int KEYS, class Loaded>
    __device__ __forceinline__ void load_as(u64 first, Loaded (&loaded)[KEYS]) const
    {
        const Key *from = static_cast<const Key *>(keys) + first;
#pragma unroll
        for (int i = 0; i < KEYS; i++)
            loaded[i] = ~Loaded(0);
        for_events<KEYS>(first, [&](int i) { loaded[i] = __ldcs(from + i * WARP); });
    }

    // The same keys as counters. Past the end they are misses.
    template <int KEYS>
    __device__ __forceinline__ void load(u64 first, uint32_t (&loaded)[KEYS]) const
    {
        with_key_width(key_size, [&]<class Key>(Key) {
            decltype(Key() + 0u) stored[KEYS];
            load_as<Key>(first, stored);
#pragma unroll
            for (int i = 0; i < KEYS; i++)
                loaded[i] = narrowed(stored[i]);
        });
    }

    // For a kernel that knows the type of the ranks.
    template <class Rank, int KEYS, class Value>
    __device__ __forceinline__ void store_as(u64 first, const Value (&values)[KEYS]) const
    {
        Rank *to = static_cast<Rank *>(ranks.values) + first;
        for_events<KEYS>(first, [&](int i) { __stcs(to + i * WARP, Rank(values[i])); });
    }

    template <int KEYS, class Value>
    __device__ __forceinline__ void store(u64 first, const Value (&values)[KEYS]) const
    {
        if (ranks.wide)
            store_as<u64>(first, values);
        else
            store_as<uint32_t>(first, values);
    }

    // For a whole warp: asks L2 for `count` keys from `first` on.
    __device__ __forceinline__ void prefetch(u64 first, uint32_t count) const
    {
        constexpr uint32_t LINE_BYTES = 128;
        u64 end = min(first + count, events) * key_size;
#pragma unroll 1
        for (u64 offset = first * key_size + lane_rank() * LINE_BYTES; offset < end; offset += WARP * LINE_BYTES)
            asm volatile("prefetch.global.L2 [%0];" ::"l"(static_cast<const char *>(keys) + offset));
    }

  private:
    // Calls visit(i) if there is an event `first` + 32 i.
    template <int KEYS, class Visit>
    __device__ __forceinline__ void for_events(u64 first, Visit visit) const
    {
        if (first + (KEYS - 1) * WARP < events) {
#pragma unroll
            for (int i = 0; i < KEYS; i++)
                visit(i);
        } else if (first < events) {
#pragma unroll
            for (int i = 0; i < KEYS - 1; i++)
                if (i * WARP < uint32_t(events - first))
                    visit(i);
        }
    }
};

// Where this thread's first key is, if each thread of the grid has KEYS of them.
template <int KEYS>
__device__ __forceinline__ u64 first_of_thread()
{
    return (u64(blockIdx.x) * blockDim.x + threadIdx.x / WARP * WARP) * KEYS + threadIdx.x % WARP;
}

// The launch in which each thread has `keys` keys.
inline count_plan tile_shape(const count_job *job, uint32_t block, uint32_t keys, size_t shared_bytes = 0)
{
    return {uint32_t(std::max<u64>(divide_up(job->events, block * keys), 1)), block, shared_bytes};
}

// A grid has fewer than 2^31 blocks, and no card holds so many ranks.
inline const char *unless_too_many_to_rank(const count_job *job)
{
    return job->events > u64(1) << 38 ? "ranks at most 2^38 events in one call" : unless_shape_given(job);
}

// What the plan of a strategy that uses atomics asks.
inline const char *unless_stable(const count_job *job)
{
    return job->rank_order == RANKS_STABLE ? "gives ranks only in any order" : unless_too_many_to_rank(job);
}

// The whole plan of one that needs no shared memory.
template <int KEYS>
const char *plan_any_order(const count_job *job, count_plan *plan)
{
    *plan = tile_shape(job, 256, KEYS);
    return unless_stable(job);
}

// Zeroes the totals, and queues the kernel that pick(totals) returns for their type.
template <class Pick>
int zero_and_rank(const count_job *job, const count_plan *plan, Pick pick)
{
    RETURN_IF_ERROR(zero_totals(job));
    return with_totals(job,
                       [&](auto *totals) { return launch_kernel(pick(totals), job, *plan, rank_arrays(job), totals); });
}

// Calls queue(piece) for each `most` events in turn. The later pieces go on from the totals.
template <class Queue>
int in_pieces(const count_job *job, u64 most, Queue queue)
{
    count_job piece = *job;
    u64 done = 0;
    do {
        piece.events = std::min<u64>(most, job->events - done);
        piece.typed_keys = static_cast<const char *>(job->typed_keys) + done * key_bytes(job->key_type);
        piece.ranks = static_cast<char *>(job->ranks) + done * counter_bytes(job->counter_type);
        RETURN_IF_ERROR(queue(&piece));
        piece.accumulate = true;
    } while ((done += most) < job->events);
    return cudaSuccess;
}

} // namespace countbench
