// Where (key, weight) pairs come from.
#pragma once

#include "event_decoder.cuh"
#include "reading.cuh"

#include <cstring>

namespace countbench
{

template <class Weight>
using weight_bits = std::conditional_t<sizeof(Weight) == sizeof(u64), u64, uint32_t>;

template <class Weight>
__host__ __device__ __forceinline__ Weight weight_from(weight_bits<Weight> bits)
{
    static_assert(sizeof(Weight) == sizeof bits, "a weight has 32 or 64 bits");
    Weight weight;
    memcpy(&weight, &bits, sizeof weight);
    return weight;
}

// Four neighbouring elements as they were loaded: of 8 bytes in `front` and `back`, and smaller ones in a word each of
// `front`. Nothing is computed from a load until it is needed, so that several can be in flight.
struct quad_bits {
    uint4 front = {NO_KEY, NO_KEY, NO_KEY, NO_KEY}, back = {NO_KEY, NO_KEY, NO_KEY, NO_KEY};

    // From a 16-byte boundary. A pair is needed once, so it should not push totals out of the caches.
    __device__ void load(const void *first, bool wide)
    {
        front = load_16_bytes<caching::ONCE>(static_cast<const uint4 *>(first));
        if (wide)
            back = load_16_bytes<caching::ONCE>(static_cast<const uint4 *>(first) + 1);
    }

    template <class Element>
    __device__ void load_one(uint32_t i, const void *element)
    {
        u64 bits = __ldg(static_cast<const Element *>(element));
        if constexpr (sizeof(Element) == sizeof bits)
            word(2 * i) = bits, word(2 * i + 1) = bits >> 32;
        else
            word(i) = bits;
    }

    __device__ uint32_t &word(uint32_t i) { return i < 4 ? (&front.x)[i] : (&back.x)[i - 4]; }

    __device__ u64 bits(uint32_t i, bool wide) const
    {
        const uint4 &half = i < 2 ? front : back;
        return wide ? u64(one_of(half, 2 * i + 1)) << 32 | one_of(half, 2 * i) : one_of(front, i);
    }
};

struct loaded_quad {
    quad_bits keys, weights; // where the keys are not one array, they are read as they are decoded
    uint32_t events = 0;     // the rest are misses

    __device__ void put_off_keys(uint64_t first) { keys.front.x = first, keys.front.y = first >> 32; }
    __device__ uint64_t first_event() const { return keys.bits(0, true); }
};

template <class Weight>
struct pair_quad {
    uint32_t keys[4]; // the index of a counter, or past the last one
    Weight weights[4];
};

// What a source is compiled for. The rest is looked at as the kernel runs, which spares compiling it for each type.
enum class key_kinds {
    WORDS,    // one array of 32-bit integers that name their counters, aligned as the weights are
    FLOATS,   // the same of f32 values, between even f32 edges
    INTEGERS, // one array of any integers that name their counters as unsigned numbers
    ANY,      // every type, bin and number of dimensions
    ROWS      // the same in rows: a key is then an index into all the totals
};

template <bool ROWS>
__device__ __forceinline__ uint4 decode_quad(const event_decoder &decoder, uint4 front, uint4 back, uint32_t events,
                                             bool put_off)
{
    loaded_quad quad = {{front, back}};
    uint32_t keys[4];
    if constexpr (ROWS)
        decoder.in_totals<1>(keys, quad.first_event(), events);
    else
        decoder.combine(keys, events, [&](uint32_t d, uint32_t(&found)[4]) {
            const dimension_decoder &of = decoder.dimensions[d];
            u64 bits[4];
#pragma unroll
            for (uint32_t i = 0; i < 4; i++)
                bits[i] = quad.keys.bits(i, of.bytes == sizeof(u64));
            if (put_off)
                of.load<1>(bits, 0, quad.first_event(), events);
            of.decode(bits, found);
        });
    return {keys[0], keys[1], keys[2], keys[3]};
}

// The decoder is long. Out of line it takes several times as long to run, but a kernel can have it in many places.
template <bool ROWS>
__device__ __noinline__ uint4 decode_out_of_line(const event_decoder &decoder, uint4 front, uint4 back, uint32_t events,
                                                 bool put_off)
{
    return decode_quad<ROWS>(decoder, front, back, events, put_off);
}

// `quads` groups of four events whose weights start on a 16-byte boundary, and up to six loose events around them.
// A kernel takes it as a `const __grid_constant__` parameter.
template <key_kinds KINDS, class Weight>
struct pair_source {
    using weight = Weight;
    static constexpr key_kinds KIND = KINDS;
    static constexpr bool WIDE_WEIGHTS = sizeof(Weight) == sizeof(u64), WORD_KEYS = KINDS <= key_kinds::FLOATS;
    static constexpr bool DECODES = KINDS >= key_kinds::ANY, ROWS = KINDS == key_kinds::ROWS;

    struct no_decoder {
        explicit no_decoder(const void *) {}
    };
    struct float_decoder : float_bins {
        explicit float_decoder(const auto *job) : float_bins(job->range, job->counters) {}
    };
    using own_decoder = std::conditional_t<KINDS == key_kinds::FLOATS, float_decoder, no_decoder>;

    const char *keys;
    const Weight *weights;
    uint64_t quads, weight_row_gap;
    uint32_t head, loose; // events before the first quad; those and the ones after the last
    uint32_t key_size;
    bool one_array, keys_aligned, plain_integers;
    std::conditional_t<DECODES, event_decoder, own_decoder> decoder;

    // From a count_job.
    template <class Job>
    explicit pair_source(const Job *job)
        : weights(static_cast<const Weight *>(job->weights)), weight_row_gap(job->weight_row_gap), decoder(job)
    {
        dimension of = job_dimension(job, 0);
        keys = static_cast<const char *>(of.values), key_size = key_bytes(of.type);
        one_array = job_dimension_count(job) == 1 && of.stride == 1 && !ROWS;
        plain_integers = one_array && binning_of(&of.range, of.type) == BINS_BY_TYPE &&
                         (key_size >= 4 || key_kind(of.type) == KIND_UNSIGNED);
        auto aligned_after = [&](uint32_t skipped) { return (uintptr_t(keys) + skipped * key_size) % 16 == 0; };
        head = (0 - uintptr_t(weights)) % 16 / sizeof(Weight);
        head += WIDE_WEIGHTS && !aligned_after(head) && aligned_after(head + 2) ? 2 : 0;
        head = head < job->events ? head : job->events;
        quads = (job->events - head) / 4;
        loose = job->events - 4 * quads;
        keys_aligned = one_array && key_size >= 4 && aligned_after(head);
    }

    __device__ bool wide_keys() const { return !WORD_KEYS && key_size == sizeof(u64); }
    __device__ bool puts_off_keys() const { return ROWS || (DECODES && !one_array); }

    __device__ const Weight *weight_at(uint64_t event) const
    {
        if constexpr (ROWS)
            event += weight_row_gap ? event / decoder.row_events * weight_row_gap : 0;
        return weights + event;
    }

    __device__ loaded_quad load_keys(uint64_t q) const
    {
        loaded_quad quad;
        quad.events = 4;
        if (WORD_KEYS || (!ROWS && keys_aligned))
            quad.keys.load(keys + (head + 4 * q) * (WORD_KEYS ? 4 : key_size), wide_keys());
        else
            load_keys_singly(quad, head + 4 * q);
        return quad;
    }

    __device__ quad_bits load_weights(uint64_t q) const
    {
        quad_bits bits;
        if (ROWS && weight_row_gap)
#pragma unroll
            for (uint32_t i = 0; i < 4; i++)
                bits.load_one<weight_bits<Weight>>(i, weight_at(head + 4 * q + i));
        else
            bits.load(weights + head + 4 * q, WIDE_WEIGHTS);
        return bits;
    }

    __device__ loaded_quad load(uint64_t q) const
    {
        quad_bits bits = load_weights(q);
        loaded_quad quad = load_keys(q);
        quad.weights = bits;
        return quad;
    }

    // Loose event i, if there is one, and misses.
    __device__ loaded_quad load_loose(uint32_t i) const
    {
        loaded_quad quad;
        if (i < loose) {
            uint64_t event = i < head ? i : i + 4 * quads;
            quad.events = 1;
            quad.weights.load_one<weight_bits<Weight>>(0, weight_at(event));
            load_keys_singly(quad, event);
        }
        return quad;
    }

    __device__ static Weight weight_of(const quad_bits &loaded, uint32_t i)
    {
        return weight_from<Weight>(loaded.bits(i, WIDE_WEIGHTS));
    }

    template <bool INLINE = true>
    __device__ __forceinline__ pair_quad<Weight> decode(const loaded_quad &quad) const
    {
        pair_quad<Weight> pairs;
#pragma unroll
        for (uint32_t i = 0; i < 4; i++) {
            u64 bits = quad.keys.bits(i, wide_keys());
            if constexpr (KINDS == key_kinds::FLOATS)
                pairs.keys[i] = decoder(__uint_as_float(bits));
            else
                pairs.keys[i] = integer_keys()(bits);
            pairs.weights[i] = weight_of(quad.weights, i);
        }
        if constexpr (DECODES)
            if (!plain_integers) {
                constexpr auto decode_by = INLINE ? decode_quad<ROWS> : decode_out_of_line<ROWS>;
                uint4 got = decode_by(decoder, quad.keys.front, quad.keys.back, quad.events, puts_off_keys());
                memcpy(pairs.keys, &got, sizeof got);
            }
        return pairs;
    }

  private:
    __device__ void load_keys_singly(loaded_quad &quad, uint64_t first) const
    {
        auto load_as = [&]<class Key>(Key) {
#pragma unroll
            for (uint32_t i = 0; i < 4; i++)
                if (i < quad.events)
                    quad.keys.load_one<Key>(i, keys + (first + i) * sizeof(Key));
        };
        if (puts_off_keys())
            quad.put_off_keys(first);
        else if (WORD_KEYS || key_size == 4)
            load_as(uint32_t());
        else if (key_size == 8)
            load_as(u64());
        else if (key_size == 2)
            load_as(uint16_t());
        else
            load_as(uint8_t());
    }
};

} // namespace countbench
