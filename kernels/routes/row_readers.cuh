// Reading a share of a tile. A reader has BATCH, the most events in a share, and read(tile, share, visit), which calls
// visit(keys) with arrays of counters within the row. Any of `counters` or more is a miss.
#pragma once

#include "../input/event_decoder.cuh"
#include "row_tiles.cuh"

namespace countbench
{

// A share's elements, `stride` bytes apart, where each piece is an event. Those that it lacks are 0.
template <class Element, class Value, int N>
__device__ __forceinline__ void load_share(Value (&values)[N], const char *tile_row, u64 stride, const row_share &share)
{
    const char *from = tile_row + share.first * stride;
    int count = share.count<N>();
    FOR_BATCH(k)
    {
        values[k] = k < count ? __ldg(reinterpret_cast<const Element *>(from)) : 0;
        from += share.step * stride;
    }
}

template <int N>
__device__ __forceinline__ void load_share(u64 (&bits)[N], const dimension_decoder &of, const row_tile &tile,
                                           const row_share &share)
{
    const char *tile_row = of.address(tile.first_row + share.row, tile.first_event);
    of.with_element([&]<class Element>(Element) { load_share<Element>(bits, tile_row, of.stride, share); });
}

// Any job. It calls `visit` once, with all the lanes of a warp.
template <int N>
struct decoded_rows {
    static constexpr uint32_t BATCH = N;
    event_decoder decoder;

    explicit decoded_rows(const count_job *job) : decoder(job) {}

    template <class Visit>
    __device__ __forceinline__ void read(const row_tile &tile, const row_share &share, Visit visit) const
    {
        uint32_t keys[N];
        decoder.combine(keys, share.count<N>(), [&](uint32_t d, uint32_t(&found)[N]) {
            u64 bits[N];
            load_share(bits, decoder.dimensions[d], tile, share);
            decoder.dimensions[d].decode(bits, found);
        });
        visit(keys);
    }
};

// The same, with half the registers, for one dimension of integers that name their counters.
template <int N>
struct id_rows {
    static constexpr uint32_t BATCH = N;
    dimension_decoder ids;

    explicit id_rows(const count_job *job) : ids(job_dimension(job, 0)) {}

    template <class Visit>
    __device__ __forceinline__ void read(const row_tile &tile, const row_share &share, Visit visit) const
    {
        u64 bits[N];
        uint32_t keys[N];
        load_share(bits, ids, tile, share);
        FOR_BATCH(k) keys[k] = k < share.count<N>() && bits[k] <= ids.span ? uint32_t(bits[k]) : KEY_MISS;
        visit(keys);
    }
};

inline bool holds_ids(const count_job *job)
{
    dimension first = job_dimension(job, 0);
    return job_dimension_count(job) == 1 && binning_of(&first.range, first.type) == BINS_BY_TYPE;
}

// One dimension of a known type, with no gaps within a row. A piece is 16 aligned bytes, and the keys before a row's
// first and after its last are read singly.
template <class Key, class Decoder = integer_keys>
struct vector_rows {
    static constexpr uint32_t KEYS = sizeof(uint4) / sizeof(Key), LOADS = 4, BATCH = KEYS * LOADS;
    const Key *keys;
    uint64_t row_stride;
    Decoder decoder;

    template <class Visit>
    __device__ __forceinline__ void read(const row_tile &tile, const row_share &share, Visit visit) const
    {
        const Key *start = keys + (tile.first_row + share.row) * row_stride + tile.first_event;
        uint32_t to_boundary = uint32_t(0 - reinterpret_cast<uintptr_t>(start)) % sizeof(uint4) / sizeof(Key);
        uint32_t head = min(to_boundary, share.events), vectors = (share.events - head) / KEYS;
        const uint4 *from = reinterpret_cast<const uint4 *>(start + head) + share.first;
        uint4 loaded[LOADS] = {};
#pragma unroll
        for (uint32_t k = 0; k < LOADS; k++)
            if (share.has(k, vectors))
                loaded[k] = __ldg(from + k * share.step);
#pragma unroll
        for (uint32_t k = 0; k < LOADS; k++)
            if (share.has(k, vectors)) {
                Key stored[KEYS];
                memcpy(stored, &loaded[k], sizeof stored);
#pragma unroll
                for (Key key : stored)
                    visit_one(key, visit);
            }
#pragma unroll 1
        for (uint32_t i = share.first; i < share.events - vectors * KEYS; i += share.step)
            visit_one(start[i < head ? i : i + vectors * KEYS], visit);
        __syncwarp();
    }

  private:
    template <class Visit>
    __device__ __forceinline__ void visit_one(Key key, Visit visit) const
    {
        const uint32_t decoded[] = {decoder(key)};
        visit(decoded);
    }
};

// What an event adds: 1, or a weight that is widened to the type of its total, u64 or double.
struct unweighted {
};

template <class Weight>
constexpr bool weighted = !std::is_same_v<Weight, unweighted>;

struct row_weights {
    const char *weights;
    uint64_t row_stride; // in bytes
    uint32_t bytes;

    explicit row_weights(const count_job *job)
        : weights(static_cast<const char *>(job->weights)),
          row_stride((row_length(job) + job->weight_row_gap) * weight_bytes(job->weight_type)),
          bytes(weight_bytes(job->weight_type))
    {
    }

    // As they are stored, so that nothing waits for them before the keys are on their way.
    template <class Weight, int N>
    __device__ __forceinline__ void load(u64 (&bits)[N], const row_tile &tile, const row_share &share) const
    {
        const char *tile_row = weights + (tile.first_row + share.row) * row_stride + tile.first_event * bytes;
        if constexpr (weighted<Weight>)
            bytes == sizeof(u64) ? load_share<u64>(bits, tile_row, sizeof(u64), share)
                                 : load_share<u32>(bits, tile_row, sizeof(u32), share);
    }

    template <class Weight>
    __device__ __forceinline__ auto amount(const u64 &bits) const
    {
        if constexpr (std::is_same_v<Weight, double>)
            return bytes == sizeof(double) ? value_of<double>(bits) : value_of<float>(bits);
        else if constexpr (std::is_same_v<Weight, u64>)
            return bits;
        else
            return u64(1);
    }
};

// Calls body(Weight()).
template <class Body>
int with_row_weight(const count_job *job, Body body)
{
    switch (job->weight_type) {
    case WEIGHTS_NONE:
        return body(unweighted());
    case WEIGHTS_U32:
    case WEIGHTS_I64:
        return body(u64());
    case WEIGHTS_F32:
    case WEIGHTS_F64:
        return body(double());
    }
    return cudaErrorInvalidValue;
}

// The totals of all the rows, numbered through.
struct row_totals : total_range {
    explicit row_totals(const count_job *job) : total_range(job)
    {
        size *= job_rows(job);
        wide = counter_bytes(job->counter_type) == sizeof(u64); // doubles too
    }

    using total_range::add;
    __device__ void add(uint32_t key, double amount) const
    {
        __builtin_assume(__isGlobal(totals));
        if (holds(key))
            atomicAdd(static_cast<double *>(totals) + key, amount);
    }
};

} // namespace countbench
