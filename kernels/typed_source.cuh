// Stored keys of other types than u32, decoded as they are read. An i32 needs no decoding: read as a u32, a negative
// key is past every counter.
#pragma once

#include "decode.cuh"
#include "launch.cuh"

struct integer_keys {
    __device__ uint32_t operator()(int64_t key) const { return counter_of(key); }
};

// A load is 16 bytes, or four keys if that is more.
template <class Key, class Decoder = integer_keys>
struct typed_source {
    static constexpr uint32_t VECTORS = sizeof(Key) == 8 ? 2 : 1, KEYS = VECTORS * sizeof(uint4) / sizeof(Key);
    static constexpr uint32_t QUADS_A_LOAD = KEYS / 4;
    struct loaded {
        uint4 vectors[VECTORS];
    };

    const Key *keys;
    uint32_t head, loose;
    uint64_t quads; // loads, each of QUADS_A_LOAD quads
    Decoder decoder;

    typed_source(const count_job *job, Decoder decoder = {})
        : keys(static_cast<const Key *>(job->typed_keys)), decoder(decoder)
    {
        head = std::min<uint64_t>((0 - reinterpret_cast<uintptr_t>(keys)) % sizeof(uint4) / sizeof(Key), job->events);
        quads = (job->events - head) / KEYS;
        loose = job->events - KEYS * quads;
    }
    __device__ const loaded *address(uint64_t q) const { return reinterpret_cast<const loaded *>(keys + head) + q; }
    __device__ loaded load(uint64_t q) const
    {
        loaded got;
#pragma unroll
        for (uint32_t i = 0; i < VECTORS; i++)
            got.vectors[i] = __ldg(address(q)->vectors + i);
        return got;
    }
    __device__ uint4 decode(const loaded &got, uint32_t quad) const
    {
        Key stored[KEYS];
        memcpy(stored, &got, sizeof got);
        const Key *four = stored + 4 * quad;
        return {decoder(four[0]), decoder(four[1]), decoder(four[2]), decoder(four[3])};
    }
    __device__ uint32_t loose_key(uint32_t i) const
    {
        return i < loose ? decoder(keys[i < head ? i : i + KEYS * quads]) : KEY_MISS;
    }
};

template <class Key, class Decoder>
struct streamed_source : typed_source<Key, Decoder> {
    __device__ auto load(uint64_t q) const
    {
        typename streamed_source::loaded got;
#pragma unroll
        for (uint32_t i = 0; i < this->VECTORS; i++)
            got.vectors[i] = __ldcs(this->address(q)->vectors + i);
        return got;
    }
};

template <class Key, class Decoder>
__device__ __forceinline__ streamed_source<Key, Decoder> for_streaming(const typed_source<Key, Decoder> &source)
{
    return {source};
}

// Whether a kernel that is not waiting for DRAM takes about twice as long over such keys.
inline bool slow_to_decode(key_type type)
{
    return type == KEY_I64 || type == KEY_F32;
}

// Sets of the sources that a strategy is compiled for.
enum : unsigned {
    GENERATED = 1,
    STORED_NARROW = 2 /* u8, u16 */,
    STORED_WIDE = 4,
    STORED = STORED_NARROW | STORED_WIDE
};

// Calls body(source) with the job's keys, of any type.
template <unsigned SOURCES = GENERATED | STORED, class Body>
int with_source(const count_job *job, Body body)
{
    key_type type = job->key_type;
    if (job->generator) {
        if constexpr (SOURCES & GENERATED)
            return body(generated_source(*job->generator, job->events));
    } else if (key_bytes(type) < sizeof(uint32_t)) {
        if constexpr (SOURCES & STORED_NARROW)
            return type == KEY_U8 ? body(typed_source<uint8_t>(job)) : body(typed_source<uint16_t>(job));
    } else if constexpr (SOURCES & STORED_WIDE) {
        return type == KEY_I64   ? body(typed_source<int64_t>(job))
               : type == KEY_F32 ? body(typed_source<float, float_bins>(job, {job->range, job->counters}))
                                 : body(memory_source(job->keys, job->events));
    }
    return cudaErrorNotSupported;
}

// zero_and_count for keys of any type.
template <class Pick>
int zero_and_count_typed(const count_job *job, const count_plan *plan, Pick pick)
{
    RETURN_IF_ERROR(zero_totals(job));
    return with_source(job, [&](auto source) {
        return with_totals(job, [&](auto *totals) {
            return launch_kernel(pick(source, totals), job, *plan, source, job->counters, totals);
        });
    });
}
