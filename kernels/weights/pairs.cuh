// Where (key, weight) pairs come from, the loop that hands them to a kernel, and the launch of such a kernel.
//
// A weight travels as its 32 bits. The type of the totals says what they mean: u64 for an integer, double for a float.
#pragma once

#include "../routes/route.cuh"

#include <cstring>

using namespace countbench;

template <class Total>
__host__ __device__ __forceinline__ Total weight_as(uint32_t bits)
{
    std::conditional_t<std::is_same_v<Total, double>, float, uint32_t> weight;
    memcpy(&weight, &bits, sizeof weight);
    return weight;
}

// Four neighbouring events as they were loaded. Nothing is computed from a load until it is needed, so that several can
// be in flight. The default is four misses, whatever the type of the keys.
struct loaded_quad {
    uint32_t low[4] = {KEY_MISS, KEY_MISS, KEY_MISS, KEY_MISS}, high[4] = {}; // the words of each key
    uint32_t weights[4] = {KEY_MISS, KEY_MISS, KEY_MISS, KEY_MISS};
};

struct pair_quad {
    uint32_t keys[4], weights[4]; // a key is the index of a counter, or past the last one
};

// What a source is compiled for. PLAIN_KEYS are 32-bit integers that are aligned as the weights are. The rest is looked
// at as the kernel runs, which spares compiling it for each type and alignment.
enum key_kinds { PLAIN_KEYS, INTEGER_KEYS, FLOAT_KEYS, ANY_KEYS };

// `quads` groups of four events whose weights start on a 16-byte boundary, and up to six loose events around them.
template <key_kinds KINDS>
struct pair_source {
    static constexpr bool WORDS = KINDS == PLAIN_KEYS || KINDS == FLOAT_KEYS;

    const void *keys;
    const uint32_t *weights;
    uint64_t quads;
    uint32_t head, loose; // events before the first quad; those and the ones after the last
    uint32_t key_size;
    bool keys_aligned, float_keys;
    float_bins bins;

    explicit pair_source(const count_job *job)
        : keys(job->typed_keys), weights(static_cast<const uint32_t *>(job->weights)),
          key_size(key_bytes(job->key_type)), float_keys(job->key_type == KEY_F32), bins(job->range, job->counters)
    {
        head = std::min<uint64_t>((0 - reinterpret_cast<uintptr_t>(weights)) % 16 / 4, job->events);
        quads = (job->events - head) / 4;
        loose = job->events - 4 * quads;
        keys_aligned = (reinterpret_cast<uintptr_t>(keys) + head * key_size) % 16 == 0;
    }

    // Streaming loads: a pair is needed once, so it should not push totals out of the caches.
    template <class Element>
    static __device__ uint4 load_16_bytes(const void *array, uint64_t first)
    {
        return __ldcs(reinterpret_cast<const uint4 *>(static_cast<const Element *>(array) + first));
    }

    template <class Key>
    __device__ void load_singly(loaded_quad &quad, uint64_t first, uint32_t count) const
    {
#pragma unroll
        for (uint32_t i = 0; i < 4; i++)
            if (i < count) {
                u64 key = __ldg(static_cast<const Key *>(keys) + first + i);
                quad.low[i] = key;
                quad.high[i] = key >> 32;
            }
    }

    __device__ void load_keys_singly(loaded_quad &quad, uint64_t first, uint32_t count) const
    {
        if (WORDS || key_size == 4)
            load_singly<uint32_t>(quad, first, count);
        else if (key_size == 8)
            load_singly<u64>(quad, first, count);
        else if (key_size == 2)
            load_singly<uint16_t>(quad, first, count);
        else
            load_singly<uint8_t>(quad, first, count);
    }

    __device__ loaded_quad load(uint64_t q) const
    {
        uint64_t first = head + 4 * q;
        uint4 w = load_16_bytes<uint32_t>(weights, first);
        if (KINDS == PLAIN_KEYS || (keys_aligned && (WORDS || key_size == 4))) {
            uint4 k = load_16_bytes<uint32_t>(keys, first);
            return {{k.x, k.y, k.z, k.w}, {}, {w.x, w.y, w.z, w.w}};
        }
        if (!WORDS && keys_aligned && key_size == 8) {
            uint4 a = load_16_bytes<u64>(keys, first), b = load_16_bytes<u64>(keys, first + 2);
            return {{a.x, a.z, b.x, b.z}, {a.y, a.w, b.y, b.w}, {w.x, w.y, w.z, w.w}};
        }
        loaded_quad quad = {{}, {}, {w.x, w.y, w.z, w.w}};
        load_keys_singly(quad, first, 4);
        return quad;
    }

    // Loose event i, if there is one, and misses.
    __device__ loaded_quad load_loose(uint32_t i) const
    {
        loaded_quad quad;
        if (i < loose) {
            uint64_t event = i < head ? i : i + 4 * quads;
            quad.weights[0] = weights[event];
            load_keys_singly(quad, event, 1);
        }
        return quad;
    }

    __device__ pair_quad decode(const loaded_quad &quad) const
    {
        pair_quad pairs;
#pragma unroll
        for (int i = 0; i < 4; i++) {
            if (KINDS == FLOAT_KEYS || (KINDS == ANY_KEYS && float_keys))
                pairs.keys[i] = bins(__uint_as_float(quad.low[i]));
            else
                pairs.keys[i] = WORDS ? quad.low[i] : integer_keys()(int64_t(u64(quad.high[i]) << 32 | quad.low[i]));
            pairs.weights[i] = quad.weights[i];
        }
        return pairs;
    }
};

// A stretch of the quads for each block, so that where keys drift along the stream, a block meets few of them.
__device__ __forceinline__ team own_stretch(uint64_t quads)
{
    uint64_t stretch = (quads / WARP / gridDim.x + 1) * WARP;
    return {threadIdx.x, blockDim.x, blockIdx.x * stretch, (blockIdx.x + 1) * stretch};
}

// One of the team's quads, or one past the stream's. A block's draws are spread evenly, and fall in with no period of
// the stream.
__device__ __forceinline__ uint64_t sampled_quad(team readers, uint64_t quads, uint32_t draw)
{
    uint64_t fraction = (blockIdx.x * 65536 + draw) * 0x9E3779B97F4A7C15u;
    return readers.first + __umul64hi(fraction, min(readers.end - readers.first, quads));
}

// One reading of a thread's share of the stream. From construction on, the next AHEAD quads are always on their way.
// One block an SM needs two to keep memory busy; only plain keys leave the registers for that.
template <class Source, int AHEAD = std::is_same_v<Source, pair_source<PLAIN_KEYS>> ? 2 : 1>
class pair_reader
{
    static_assert(AHEAD == 1 || AHEAD == 2);

  public:
    __device__ pair_reader(const Source &source, team readers = whole_grid())
        : source(source), q(readers.first + readers.rank), end(min(source.quads, readers.end)),
          step(AHEAD * readers.size), loose(readers.first ? UINT32_MAX : readers.rank)
    {
        // A warp's rows are neighbours, so that a run of keys stays with it, unless that would leave other warps idle.
        bool plenty = readers.first + step <= end;
        gap = plenty ? WARP : readers.size;
        q += plenty ? (AHEAD - 1) * (readers.rank / WARP * WARP) : 0;
        load();
    }

    // Calls visit(decode(loaded_quad)). All lanes of a warp make the same number of calls, so visit may use warp-wide
    // intrinsics.
    template <class Decode, class Visit>
    __device__ __forceinline__ void for_each(Decode decode, Visit visit)
    {
        auto first = decode(source.load_loose(loose)), last = decode(loaded_quad{});
        while (true) {
            visit(first);
            if constexpr (AHEAD == 2)
                visit(last);
            if (!__any_sync(ALL_LANES, q < end))
                return;
            first = decode(next[0]), last = decode(next[AHEAD - 1]);
            q += step;
            load();
        }
    }

    template <class Visit>
    __device__ __forceinline__ void for_each_quad(Visit visit)
    {
        for_each([&](const loaded_quad &loaded) { return source.decode(loaded); }, visit);
    }

    // Calls visit(key, weight). Misses are passed on too.
    template <class Visit>
    __device__ __forceinline__ void for_each_pair(Visit visit)
    {
        for_each_quad([&](const pair_quad &quad) {
#pragma unroll
            for (int i = 0; i < 4; i++)
                visit(quad.keys[i], quad.weights[i]);
        });
    }

  private:
    const Source &source;
    uint64_t q, end;
    uint32_t step, loose, gap;
    loaded_quad next[AHEAD];

    __device__ __forceinline__ void load()
    {
#pragma unroll
        for (uint32_t i = 0; i < AHEAD; i++)
            next[i] = q + i * gap < end ? source.load(q + i * gap) : loaded_quad{};
    }
};

// Calls body(totals) with the type that the job names.
template <class Body>
int with_weighted_totals(const count_job *job, Body body)
{
    if (job->weight_type == WEIGHTS_F32)
        return body(static_cast<double *>(job->totals));
    return body(static_cast<u64 *>(job->totals));
}

// Calls body(source). A kernel that is short of registers is compiled for float keys APART from integers.
template <bool APART = false, class Body>
int with_pairs(const count_job *job, Body body)
{
    pair_source<ANY_KEYS> any(job);
    if (any.keys_aligned && any.key_size == 4 && !any.float_keys)
        return body(pair_source<PLAIN_KEYS>(job));
    if constexpr (APART)
        return any.float_keys ? body(pair_source<FLOAT_KEYS>(job)) : body(pair_source<INTEGER_KEYS>(job));
    else
        return body(any);
}

template <bool APART = false, class Body>
int with_pairs_and_totals(const count_job *job, Body body)
{
    return with_pairs<APART>(job, [&](auto source) {
        return with_weighted_totals(job, [&](auto *totals) { return body(source, totals); });
    });
}

// The whole of a one-kernel strategy: zero the totals, then kernel(source, counters, totals, more...).
// `pick` is INSTANCE_OF(kernel).
template <class Pick, class... More>
int zero_and_sum(const count_job *job, const count_plan *plan, Pick pick, More... more)
{
    RETURN_IF_ERROR(zero_totals(job));
    return with_pairs_and_totals(job, [&](auto source, auto *totals) {
        return launch_kernel(pick(source, totals), job, *plan, source, job->counters, totals, more...);
    });
}

constexpr uint32_t TAKES_ANY_PAIRS = TAKES_KEY_TYPES | TAKES_ACCUMULATE | TAKES_WEIGHTS | TAKES_ONLY_WEIGHTED;

// The dynamic shared memory that a block can have, beside what block_sum takes.
inline size_t shared_room(const count_job *job)
{
    return job->device.shared_bytes_per_block - 1024;
}

// As much of it as leaves L1, which shares the same storage, room for the loads in flight.
inline size_t shared_budget(const count_job *job)
{
    return std::min<size_t>(shared_room(job), 162 * 1024);
}
