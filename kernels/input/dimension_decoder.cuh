// One dimension of any type, in any bins. The choices are made as the kernel runs, each once for a batch of N values,
// and are the same for all threads. A value travels as its bits, with zeros above them.
#pragma once

#include "../countbench/threads.cuh"
#include "bins.cuh"
#include "events.h"

#include <type_traits>

namespace countbench
{

template <class Stored>
__device__ __forceinline__ auto value_of(u64 bits)
{
    if constexpr (std::is_same_v<Stored, f16_bits>) {
        float value;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(uint16_t(bits)));
        return value;
    } else if constexpr (std::is_same_v<Stored, bf16_bits>)
        return __uint_as_float(u32(bits) << 16);
    else if constexpr (std::is_same_v<Stored, float>)
        return __uint_as_float(u32(bits));
    else if constexpr (std::is_same_v<Stored, double>)
        return __longlong_as_double(bits);
    else
        return Stored(bits);
}

// Whether a float holds every value of a type.
__host__ __device__ constexpr bool float_holds(size_t bytes, type_kind kind)
{
    return bytes <= (kind == KIND_FLOAT ? 4 : 2);
}

__host__ __device__ constexpr bool is_wide_integer(size_t bytes, type_kind kind)
{
    return bytes == 8 && kind != KIND_FLOAT;
}

// How a value finds its bin: what the edges are, and what the two are compared as.
enum class decoding_method : uint8_t {
    COUNTER,
    EVEN_FLOATS,
    EVEN_DOUBLES,
    GIVEN_FLOATS,
    GIVEN_DOUBLES,
    GIVEN_INTEGERS
};

struct dimension_decoder {
    const char *values;
    u64 stride, row_stride; // in bytes
    u32 counters, bytes;
    key_type type;
    decoding_method method;
    u64 first, span; // of counters and of 64-bit integers, only the bits from `first` to `first + span` can be hits
    const void *given;
    even_edges edges; // of given ones, only the type
    even_estimate<float> in_floats;
    even_estimate<double> in_doubles;

    dimension_decoder() = default;
    explicit dimension_decoder(const dimension &of) : dimension_decoder{}
    {
        values = static_cast<const char *>(of.values), type = of.type, counters = of.counters;
        bytes = key_bytes(type), stride = of.stride * bytes, row_stride = of.row_stride * bytes;
        bool floats = float_holds(bytes, key_kind(type)), wide_integers = is_wide_integer(bytes, key_kind(type));
        edges.type = edge_type_of(&of.range, type), span = UINT64_MAX;
        switch (binning_of(&of.range, type)) {
        case BINS_BY_TYPE: // a negative key is past the largest of its type
            method = decoding_method::COUNTER;
            span = ~0ull >> (64 - 8 * bytes + (key_kind(type) == KIND_SIGNED));
            span = span < counters ? span : counters - 1;
            break;
        case BINS_EVEN:
            edges = even_edges_of(&of.range, type, counters);
            in_floats = even_estimate<float>(edges), in_doubles = even_estimate<double>(edges);
            method = floats && !in_floats.coarse ? decoding_method::EVEN_FLOATS : decoding_method::EVEN_DOUBLES;
            if (of.range.exact_ends)
                first = of.range.first, span = of.range.last - first;
            break;
        case BINS_GIVEN:
            given = of.range.edges;
            method = floats                                     ? decoding_method::GIVEN_FLOATS
                     : wide_integers && edges.type >= EDGES_I64 ? decoding_method::GIVEN_INTEGERS
                                                                : decoding_method::GIVEN_DOUBLES;
            // Where only one of the two types has a sign, a value whose top bit is set lies beyond every edge.
            if (method == decoding_method::GIVEN_INTEGERS && (type == KEY_I64) != (edges.type == EDGES_I64))
                span = INT64_MAX;
            break;
        }
    }

    // Whether a kernel that is compiled for this type and method will do. It lacks the code for unusual even edges.
    bool is(key_type known_type, decoding_method known_method) const
    {
        return type == known_type && method == known_method &&
               (!is_even() || (edges.type == usual_even_edges() && !in_doubles.coarse));
    }

    // The same decoder, if it `is` so. With constant arguments, the compiler drops all its other code.
    __device__ __forceinline__ dimension_decoder known_to_be(key_type known_type, decoding_method known_method) const
    {
        dimension_decoder known = *this;
        known.type = known_type, known.method = known_method, known.in_floats.coarse = known.in_doubles.coarse = false;
        known.edges.type = known.is_even() ? known.usual_even_edges() : edges.type;
        known.edges.arithmetic = edges.arithmetic == EDGES_F32 ? EDGES_F32 : EDGES_F64;
        return known;
    }

    // Calls use(Element()) with the unsigned type of the values' size.
    template <class Use>
    __device__ __forceinline__ void with_element(Use use) const
    {
        bytes == 4 ? use(u32()) : bytes == 8 ? use(u64()) : bytes == 2 ? use(uint16_t()) : use(uint8_t());
    }

    __device__ const char *address(u64 row, u64 event) const { return values + row * row_stride + event * stride; }

    // Events `first`, `first` + STEP and so on of a row. Only `count` of them are read, and the rest repeat the last.
    template <u32 STEP, int N>
    __device__ __forceinline__ void load(u64 (&bits)[N], u64 row, u64 first, u32 count = N) const
    {
        const char *from = count ? address(row, first) : values;
        if (N > 1 && stride == bytes && count >= N)
            with_element([&]<class Element>(Element) {
                FOR_BATCH(k) bits[k] = __ldg(reinterpret_cast<const Element *>(from) + k * STEP);
            });
        else
            with_element([&]<class Element>(Element) {
                u32 last = max(count, 1) - 1;
                FOR_BATCH(k) bits[k] = __ldg(reinterpret_cast<const Element *>(from + min(k, last) * STEP * stride));
            });
    }

    // Any result of `counters` or more is a miss. search(x, found) finds the bins of N values between given edges.
    template <int N, class Search>
    __device__ __forceinline__ void decode(const u64 (&bits)[N], u32 (&found)[N], Search search) const
    {
        switch (method) {
        case decoding_method::COUNTER:
            FOR_BATCH(k) found[k] = bits[k] <= span ? u32(bits[k]) : KEY_MISS;
            return;
        case decoding_method::EVEN_FLOATS:
        case decoding_method::GIVEN_FLOATS: {
            float x[N];
            convert(bits, x);
            return method == decoding_method::EVEN_FLOATS ? place_evenly(x, found, in_floats) : search(x, found);
        }
        case decoding_method::EVEN_DOUBLES:
        case decoding_method::GIVEN_DOUBLES: {
            double x[N];
            convert(bits, x);
            return method == decoding_method::EVEN_DOUBLES ? place_evenly(x, found, in_doubles) : search(x, found);
        }
        case decoding_method::GIVEN_INTEGERS: {
            int64_t x[N];
            FOR_BATCH(k) x[k] = in_signed_order(bits[k]);
            search(x, found);
            FOR_BATCH(k) found[k] = within_bounds(in_signed_order(x[k])) ? found[k] : KEY_MISS;
            return;
        }
        }
        __builtin_unreachable();
    }

    template <int N>
    __device__ __forceinline__ void decode(const u64 (&bits)[N], u32 (&found)[N]) const
    {
        decode(bits, found, [&](const auto &x, u32(&found)[N]) { bisect(x, found); });
    }

    // Among the given edges, where they lie.
    template <class Value, int N>
    __device__ __forceinline__ void bisect(const Value (&x)[N], u32 (&found)[N]) const
    {
        if (edges.type == (sizeof(Value) == 4 ? EDGES_F32 : EDGES_F64) && std::is_floating_point_v<Value>)
            search_edges(x, found, counters, [&](u32 i) { return __ldg(static_cast<const Value *>(given) + i); });
        else
            search_edges(x, found, counters, [&](u32 i) { return given_edge<Value>(i); });
    }

    // In the values' type, so that it has the same values on each side.
    template <class Value>
    __device__ __forceinline__ Value given_edge(u32 i) const
    {
        if constexpr (std::is_integral_v<Value>)
            return in_signed_order(__ldg(static_cast<const u64 *>(given) + i));
        else {
            if (edges.type == EDGES_F32)
                return __ldg(static_cast<const float *>(given) + i);
            u64 bits = __ldg(static_cast<const u64 *>(given) + i);
            double edge = edges.type == EDGES_F64   ? value_of<double>(bits)
                          : edges.type == EDGES_I64 ? double(int64_t(bits))
                                                    : double(bits);
            return sizeof(Value) == 8 ? edge : i == counters ? __double2float_rd(edge) : __double2float_ru(edge);
        }
    }

  private:
    __host__ __device__ bool is_even() const
    {
        return method == decoding_method::EVEN_FLOATS || method == decoding_method::EVEN_DOUBLES;
    }
    __host__ __device__ edge_type usual_even_edges() const
    {
        return method == decoding_method::EVEN_FLOATS && edges.type == EDGES_F32 ? EDGES_F32 : EDGES_F64;
    }
    __device__ bool within_bounds(u64 bits) const { return bits - first <= span; }
    __device__ int64_t in_signed_order(u64 bits) const { return bits ^ u64(edges.type == EDGES_U64) << 63; }

    template <class Real, int N>
    __device__ __forceinline__ void convert(const u64 (&bits)[N], Real (&x)[N]) const
    {
        switch (type) {
#define CONVERT(key_type, name, Stored, kind)                                                                          \
    case key_type:                                                                                                     \
        if constexpr (sizeof(Real) == 8 || float_holds(sizeof(Stored), kind)) {                                        \
            FOR_BATCH(k)                                                                                               \
            x[k] = is_wide_integer(sizeof(Stored), kind) && !within_bounds(bits[k]) ? Real(NAN)                        \
                                                                                    : Real(value_of<Stored>(bits[k])); \
            return;                                                                                                    \
        }                                                                                                              \
        break;
            KEY_TYPE_TABLE(CONVERT)
#undef CONVERT
        }
        __builtin_unreachable();
    }

    template <class Real, int N>
    __device__ __forceinline__ void place_evenly(Real (&x)[N], u32 (&found)[N],
                                                 const even_estimate<Real> &estimate) const
    {
        if (estimate.is_sure(x, found))
            return;
        // Whole numbers and zeros lie on edges all the time, so the usual types have code that asks nothing.
        if (estimate.coarse || edges.arithmetic == EDGES_F16)
            walk(x, found, estimate);
        else if (edges.type == EDGES_F16)
            settle_on_edges<Real>(x, found, edges, EDGES_F16, EDGES_F64);
        else if (edges.type == EDGES_F64)
            settle_on_edges<double>(x, found, edges, EDGES_F64, EDGES_F64);
        else if (edges.arithmetic == EDGES_F32)
            settle_on_edges<Real>(x, found, edges, EDGES_F32, EDGES_F32);
        else
            settle_on_edges<Real>(x, found, edges, EDGES_F32, EDGES_F64);
    }

    // The values take turns in the first place, so that there is one copy of the code.
    template <class Real, int N>
    __device__ __forceinline__ void walk(Real (&x)[N], u32 (&found)[N], const even_estimate<Real> &estimate) const
    {
#pragma unroll 1
        for (int turn = 0; turn < N; turn++) {
            u32 bin = estimate.least(x[0]) == found[0] ? found[0] : walk_even_bins<double>(edges, x[0]);
            FOR_BATCH(k) x[k] = x[min(k + 1, N - 1)], found[k] = k + 1 < N ? found[min(k + 1, N - 1)] : bin;
        }
    }
};

} // namespace countbench
