// Events of one or two dimensions whose type and method are known when the kernel is compiled, read 16 bytes at a time.
// Two dimensions are separate arrays that are aligned alike, or one array of pairs.
#pragma once

#include "event_decoder.cuh"

namespace countbench
{

template <key_type TYPE, class Element, decoding_method METHOD, u32 DIMENSIONS>
struct aligned_source {
    static constexpr key_type KEY_TYPE = TYPE;
    static constexpr u32 DIMENSION_COUNT = DIMENSIONS;
    using keys_alone = stored_source<Element>;
    static constexpr u32 KEYS = keys_alone::KEYS, QUADS_A_LOAD = KEYS / 4, VECTORS = DIMENSIONS * keys_alone::VECTORS;
    static constexpr bool GIVEN = METHOD == decoding_method::GIVEN_FLOATS || METHOD == decoding_method::GIVEN_DOUBLES;
    using Real = std::conditional_t<METHOD == decoding_method::EVEN_FLOATS || METHOD == decoding_method::GIVEN_FLOATS,
                                    float, double>;
    static constexpr int IN_FLIGHT = (sizeof(Element) == 4 ? 4 : 8) / VECTORS; // floats need registers to be binned in
    struct loaded {
        uint4 vectors[VECTORS];
    };

    dimension_decoder of[DIMENSIONS];
    const uint4 *starts[DIMENSIONS]; // of the first load's parts
    bool interleaved;
    u32 head, loose; // as in stored_source
    uint64_t quads;

    static bool takes(const event_decoder &events)
    {
        const dimension_decoder *of = events.dimensions;
        bool alike = events.dimension_count == DIMENSIONS, dense = true;
        for (u32 d = 0; alike && d < DIMENSIONS; d++) {
            alike = of[d].is(TYPE, METHOD);
            dense &= of[d].stride == sizeof(Element) &&
                     (uintptr_t(of[d].values) - uintptr_t(of[0].values)) % sizeof(uint4) == 0;
        }
        return alike && (dense || are_pairs(of));
    }

    explicit aligned_source(const event_decoder &events) : interleaved(are_pairs(events.dimensions))
    {
        u64 stride = events.dimensions[0].stride,
            to_boundary = (0 - uintptr_t(events.dimensions[0].values)) % sizeof(uint4) / stride;
        head = to_boundary < events.row_events ? to_boundary : events.row_events;
        quads = (events.row_events - head) / KEYS, loose = events.row_events - KEYS * quads;
        for (u32 d = 0; d < DIMENSIONS; d++) {
            of[d] = events.dimensions[d];
            starts[d] = interleaved && d ? starts[0] + keys_alone::VECTORS
                                         : reinterpret_cast<const uint4 *>(of[d].values + head * stride);
        }
    }

    __device__ loaded load(uint64_t q) const
    {
        constexpr u32 EACH = keys_alone::VECTORS;
        loaded got;
#pragma unroll
        for (u32 i = 0; i < VECTORS; i++)
            got.vectors[i] = __ldg(starts[i / EACH] + q * (DIMENSIONS > 1 && interleaved ? VECTORS : EACH) + i % EACH);
        return got;
    }

    template <class Search = bisection>
    __device__ __forceinline__ uint4 decode(const loaded &got, u32 quad, Search search = {}) const
    {
        u32 keys[4];
        combine(keys, search, [&](u32 d, u32 k) { return element(got, d, 4 * quad + k); });
        return {keys[0], keys[1], keys[2], keys[3]};
    }

    __device__ u32 loose_key(u32 i) const
    {
        return i < loose ? key_of(i < head ? i : i + KEYS * quads) : KEY_MISS;
    }

  private:
    static bool are_pairs(const dimension_decoder *of)
    {
        constexpr u64 PAIR = 2 * sizeof(Element);
        return DIMENSIONS == 2 && of[0].stride == PAIR && of[1].stride == PAIR &&
               of[1].values == of[0].values + sizeof(Element) && uintptr_t(of[0].values) % PAIR == 0;
    }

    __device__ __noinline__ u32 key_of(u64 event) const
    {
        u32 key[1];
        combine(key, bisection(),
                [&](u32 d, u32) { return __ldg(reinterpret_cast<const Element *>(of[d].address(0, event))); });
        return key[0];
    }

    __device__ Element element(const loaded &got, u32 d, u32 event) const
    {
        using Word = std::conditional_t<sizeof(Element) == 8, u64, u32>;
        Word words[sizeof got / sizeof(Word)];
        memcpy(words, &got, sizeof got);
        if constexpr (DIMENSIONS == 1)
            return words[event];
        else if constexpr (sizeof(Element) == 1) {
            u32 quad = event / 4, sorted = __byte_perm(words[2 * quad], words[2 * quad + 1], d ? 0x7531 : 0x6420);
            return __byte_perm(interleaved ? sorted : words[d * QUADS_A_LOAD + quad], 0, 0x4440 + event % 4);
        } else
            return interleaved ? words[2 * event + d] : words[d * KEYS + event];
    }

    // value(d, k) gives the bits of event k in dimension d.
    template <int N, class Search, class Value>
    __device__ __forceinline__ void combine(u32 (&keys)[N], Search search, Value value) const
    {
        u32 found[DIMENSIONS][N];
#pragma unroll
        for (u32 d = 0; d < DIMENSIONS; d++)
            if constexpr (METHOD == decoding_method::COUNTER) {
                FOR_BATCH(k) found[d][k] = integer_keys()(value(d, k));
            } else {
                dimension_decoder known = of[d].known_to_be(TYPE, METHOD);
                u64 bits[N];
                FOR_BATCH(k) bits[k] = value(d, k);
                known.decode(bits, found[d], [&](const auto &x, u32(&bins)[N]) { search(known, d, x, bins); });
            }
        if constexpr (DIMENSIONS == 1) {
            FOR_BATCH(k) keys[k] = found[0][k];
        } else {
            u32 lines = of[0].counters, width = of[1].counters;
            FOR_BATCH(k)
            keys[k] = found[0][k] < lines && found[1][k] < width ? found[0][k] * width + found[1][k] : KEY_MISS;
        }
    }
};

// A source of one dimension, whose edges a guide searches.
template <class Source, class Guide>
struct guided_source {
    static constexpr u32 QUADS_A_LOAD = Source::QUADS_A_LOAD;
    const Source &source;
    Guide guide;
    uint64_t quads = source.quads;

    __device__ auto load(uint64_t q) const { return source.load(q); }
    __device__ uint4 decode(const typename Source::loaded &got, u32 quad) const
    {
        return source.decode(got, quad, [&](const auto &, u32, const auto &x, auto &found) { guide.search(x, found); });
    }
    __device__ u32 loose_key(u32 i) const { return source.loose_key(i); }
};

} // namespace countbench
