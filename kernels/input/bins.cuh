// From a value to its counter, where its type is known. Any result of `counters` or more is a miss.
#pragma once

#include "edges.h"
#include "generator.h"

namespace countbench
{

// A loop over a batch of N, which must be unrolled to stay in registers.
#define FOR_BATCH(k) _Pragma("unroll") for (int k = 0; k < N; k++)

struct integer_keys {
    // The high word is checked before narrowing: 2^32 + 1 is not key 1.
    template <class Key>
    __device__ uint32_t operator()(Key key) const
    {
        return sizeof key == sizeof(uint64_t) && uint64_t(key) >> 32 ? KEY_MISS : uint32_t(key);
    }
};

// Arithmetic in floats or doubles finds a value's place among even bins to within a known margin. Where `least` and
// `most` agree, that is its bin. Otherwise it is near edge `most`, and has to be compared with that.
template <class Real>
struct even_estimate {
    Real scale, below, above;
    bool coarse; // Real cannot place a value to within a bin, so the two never agree

    even_estimate() = default;
    explicit even_estimate(const even_edges &edges)
    {
        constexpr bool FLOATS = sizeof(Real) == sizeof(float);
        double per_unit = edges.bins / (edges.high - edges.low), largest = fmax(fabs(edges.low), fabs(edges.high));
        // A rounding is worth half a gap at the largest value, or twice that if it is of a width. The estimate has 5 in
        // its own type and 7 in double; an edge has 8 in its arithmetic and 1 in its type. The step may be subnormal.
        double gaps = 5 * edge_epsilon(FLOATS ? EDGES_F32 : EDGES_F64) + 7 * edge_epsilon(EDGES_F64) +
                      8 * edge_epsilon(edges.arithmetic) + edge_epsilon(edges.type);
        double subnormal = edge_least_normal(edges.type) * edge_epsilon(edges.type) +
                           edge_least_normal(edges.arithmetic) * edge_epsilon(edges.arithmetic) * edges.bins;
        double margin = (largest * per_unit * gaps + subnormal * per_unit) / 2, limit = FLOATS ? 0x1p100 : 0x1p1000;
        coarse = !(margin < 0.4 && per_unit > 1 / limit && per_unit < limit);
        scale = coarse ? 0 : per_unit;
        below = coarse ? 0 : -edges.low * per_unit - margin;
        above = coarse ? 1 : -edges.low * per_unit + margin;
    }

    __device__ uint32_t least(Real x) const { return whole_part(fma(x, scale, below)); }
    __device__ uint32_t most(Real x) const { return whole_part(fma(x, scale, above)); }

    // Gives each value's `most`, and says whether all of those are their bins.
    template <int N>
    __device__ __forceinline__ bool is_sure(const Real (&x)[N], uint32_t (&found)[N]) const
    {
        bool unsure = false;
        FOR_BATCH(k) found[k] = most(x[k]), unsure |= least(x[k]) != found[k];
        return !unsure;
    }

  private:
    // These round down. NaN, and anything outside 0..2^23 (or 0..2^32), gives more than there can be bins.
    static __device__ uint32_t whole_part(float place)
    {
        return __float_as_uint(__fadd_rd(place, 0x1p23f)) - __float_as_uint(0x1p23f);
    }
    static __device__ uint32_t whole_part(double place)
    {
        double sum = __dadd_rd(place, 0x1p52);
        return __double2hiint(sum) == __double2hiint(0x1p52) ? __double2loint(sum) : KEY_MISS;
    }
};

// From the estimate's `most` to the bin, for edges whose types are constants. A value that was sure is not below that
// edge, and stays.
template <class Compared, class Real, int N>
__device__ __forceinline__ void settle_on_edges(const Real (&x)[N], uint32_t (&found)[N], even_edges edges,
                                                edge_type type, edge_type arithmetic)
{
    edges.type = type, edges.arithmetic = arithmetic;
    FOR_BATCH(k)
    {
        Compared edge = even_edge(&edges, found[k]);
        found[k] -= found[k] == edges.bins ? x[k] <= edge : x[k] < edge;
    }
}

// For bins that are hardly wider than the gaps between the edges' values.
template <class Real>
__device__ __forceinline__ uint32_t walk_even_bins(const even_edges &edges, Real x)
{
    auto edge = [&](uint32_t i) { return Real(even_edge(&edges, i)); };
    if (!(x >= edge(0) && x <= edge(edges.bins)))
        return KEY_MISS;
    uint32_t bin = min(__double2uint_rd((x - edges.low) / edges.step), edges.bins - 1);
    while (x < edge(bin))
        bin--;
    while (bin + 1 < edges.bins && x >= edge(bin + 1))
        bin++;
    return bin;
}

// f32 values between even f32 edges, the most common bins, with nothing left to choose as the kernel runs.
class float_bins
{
  public:
    float_bins(bin_range range, uint32_t count) : float_bins(even_edges_of(&range, KEY_F32, count)) {}

    template <int N>
    __device__ __forceinline__ void operator()(const float (&x)[N], uint32_t (&found)[N]) const
    {
        if (estimate.is_sure(x, found))
            return;
        if (estimate.coarse) {
            FOR_BATCH(k) found[k] = search(*this, x[k]);
        } else if (float_edges)
            settle_on_edges<float>(x, found, edges(), EDGES_F32, EDGES_F32);
        else
            settle_on_edges<float>(x, found, edges(), EDGES_F32, EDGES_F64);
    }

    __device__ uint32_t operator()(float value) const
    {
        float x[] = {value};
        uint32_t bin[1];
        (*this)(x, bin);
        return bin[0];
    }

  private:
    double low, step;
    float top;
    even_estimate<float> estimate;
    uint32_t count;
    bool float_edges;

    explicit float_bins(const even_edges &edges)
        : low(edges.low), step(edges.step), top(edges.high), estimate(edges), count(edges.bins),
          float_edges(edges.arithmetic == EDGES_F32)
    {
    }

    __device__ even_edges edges() const
    {
        return {low, top, step, count, EDGES_F32, float_edges ? EDGES_F32 : EDGES_F64};
    }

    static __device__ __noinline__ uint32_t search(float_bins bins, float x) { return walk_even_bins(bins.edges(), x); }
};

// The bins of N values between any edges, by bisection. edge(i) gives one of 0 to `bins`, as a Value.
template <class Value, int N, class Edge>
__device__ __forceinline__ void search_edges(const Value (&x)[N], uint32_t (&found)[N], uint32_t bins, Edge edge)
{
    Value first = edge(0), last = edge(bins);
#pragma unroll
    for (int k = 0; k < N; k++)
        found[k] = 0;
#pragma unroll 1
    for (uint32_t left = bins; left > 1; left -= left / 2)
#pragma unroll
        for (int k = 0; k < N; k++)
            if (uint32_t middle = found[k] + left / 2; x[k] >= edge(middle))
                found[k] = middle;
#pragma unroll
    for (int k = 0; k < N; k++)
        found[k] = x[k] >= first && x[k] <= last ? found[k] : KEY_MISS;
}

} // namespace countbench
