/* Bins and their edges, as NumPy has them. Valid C11 and C++. */
#pragma once

#include "types.h"

enum binning {
    BINS_BY_TYPE, /* an integer names its counter, and floats fall into even bins */
    BINS_EVEN,
    BINS_GIVEN
};

/* EDGES_OWN is f32 for floats of up to 32 bits, and f64 for other keys. Even edges are floats; given ones are not f16.
 */
enum edge_type { EDGES_OWN, EDGES_F16, EDGES_F32, EDGES_F64, EDGES_I64, EDGES_U64 };

/* A bin holds its lower edge, and the last bin its upper edge too. NaN and anything outside are misses. A value and an
 * edge are compared exactly if both are integers, and otherwise as doubles. */
struct bin_range {
    /* Even edge i is i * step + low, rounded to double after each operation and then to its type. The last is high. */
    double low, high;
    bool float_edges; /* each operation is rounded to the edges' type, as NumPy does when it finds the range itself */

    enum binning binning;
    enum edge_type edge_type;
    const void *edges; /* for BINS_GIVEN: one more than the bins, in device memory, none below the one before it */

    /* For 64-bit integers in even bins, whose bounds a double may not hold: those outside first..last are misses. */
    bool exact_ends;
    uint64_t first, last; /* in the keys' type */
};

HOST_DEVICE enum binning binning_of(const struct bin_range *range, enum key_type type)
{
    return range->binning == BINS_BY_TYPE && key_kind(type) == KIND_FLOAT ? BINS_EVEN : range->binning;
}

HOST_DEVICE enum edge_type edge_type_of(const struct bin_range *range, enum key_type type)
{
    bool narrow_float = key_kind(type) == KIND_FLOAT && key_bytes(type) <= sizeof(float);
    return range->edge_type != EDGES_OWN ? range->edge_type : narrow_float ? EDGES_F32 : EDGES_F64;
}

HOST_DEVICE size_t edge_bytes(enum edge_type type)
{
    return type == EDGES_F16 ? 2 : type == EDGES_F32 ? 4 : 8;
}

/* To the nearest value of a float type, with ties to even. */
HOST_DEVICE double edge_rounded(double value, enum edge_type type)
{
    if (type != EDGES_F16)
        return type == EDGES_F32 ? (float)value : value;
#ifdef __CUDA_ARCH__
    float rounded;
    asm("{ .reg .f16 half; cvt.rn.f16.f64 half, %1; cvt.f32.f16 %0, half; }" : "=f"(rounded) : "d"(value));
    return rounded;
#else
    int exponent;
    frexp(value, &exponent);
    exponent = exponent < -13 ? -24 : exponent - 11;
    value = ldexp(rint(ldexp(value, -exponent)), exponent);
    return fabs(value) > 65504 ? value * INFINITY : value;
#endif
}

/* Of a float type: the gap between 1 and the next value, and the least value that has all its digits. */
static inline double edge_epsilon(enum edge_type type)
{
    return type == EDGES_F16 ? 0x1p-10 : type == EDGES_F32 ? 0x1p-23 : 0x1p-52;
}

static inline double edge_least_normal(enum edge_type type)
{
    return type == EDGES_F16 ? 0x1p-14 : type == EDGES_F32 ? 0x1p-126 : 0x1p-1022;
}

/* What numpy.linspace works with. */
struct even_edges {
    double low, high, step;
    uint32_t bins;
    enum edge_type type, arithmetic;
};

HOST_DEVICE struct even_edges even_edges_of(const struct bin_range *range, enum key_type type, uint32_t bins)
{
    struct even_edges edges;
    edges.bins = bins;
    edges.type = edge_type_of(range, type);
    edges.arithmetic = range->float_edges ? edges.type : EDGES_F64;
    edges.low = edge_rounded(range->low, edges.arithmetic);
    edges.high = edge_rounded(range->high, edges.arithmetic);
    double span = edge_rounded(edges.high - edges.low, edges.arithmetic);
    edges.step = edge_rounded(span / edge_rounded(bins, edges.arithmetic), edges.arithmetic);
    return edges;
}

/* Edge 0 to `bins`. NumPy rounds the product before it adds, so the two must not be fused. */
HOST_DEVICE double even_edge(const struct even_edges *edges, uint32_t i)
{
#ifdef __CUDA_ARCH__
    if (edges->arithmetic == EDGES_F32) /* the same result without the conversions, at which a GPU is slow */
        return i == edges->bins ? (float)edges->high : __fadd_rn(__fmul_rn(i, edges->step), edges->low);
    double offset = __dmul_rn(edge_rounded(i, edges->arithmetic), edges->step);
#else
    volatile double offset = edge_rounded(i, edges->arithmetic) * edges->step;
#endif
    return edge_rounded(i == edges->bins ? edges->high : edge_rounded(offset, edges->arithmetic) + edges->low,
                        edges->type);
}

/* Whether every bin has a width. Only where the step is a few gaps between floats must the edges be gone through, from
 * both ends at once, since the gaps are widest there. */
static inline bool even_edges_rise(const struct even_edges *edges)
{
    double largest = fmax(fmax(fabs(edges->low), fabs(edges->high)), edge_least_normal(edges->type));
    double gap = largest * edge_epsilon(edges->type);
    bool rounds_once = edges->arithmetic != edges->type;
    if (isfinite(edges->step) && edges->step > gap * (rounds_once ? 1.01 : 8) &&
        even_edge(edges, edges->bins - 1) < even_edge(edges, edges->bins))
        return true;
    /* One count asks several times, and a program often counts in the same bins again. */
    static __thread struct even_edges passed;
    if (passed.low == edges->low && passed.high == edges->high && passed.bins == edges->bins &&
        passed.type == edges->type && passed.arithmetic == edges->arithmetic)
        return true;
    for (uint32_t i = 0, j = edges->bins; i < j; i++, j--)
        if (!(even_edge(edges, i) < even_edge(edges, i + 1) && even_edge(edges, j - 1) < even_edge(edges, j)))
            return false;
    passed = *edges;
    return true;
}

/* Why keys of this type cannot be told into so many bins, or NULL. */
static inline const char *bins_obstacle(const struct bin_range *range, enum key_type type, uint32_t bins)
{
    if ((unsigned)range->binning > BINS_GIVEN || (unsigned)range->edge_type > EDGES_U64)
        return "the kind of the bins or the type of their edges is unknown";
    if (binning_of(range, type) == BINS_BY_TYPE)
        return NULL;
    if (range->binning == BINS_GIVEN)
        return range->edge_type == EDGES_F16 ? "given edges must be f32, f64, i64 or u64" : NULL;
    if (range->edge_type > EDGES_F64)
        return "even edges must be f16, f32 or f64";
    struct even_edges edges = even_edges_of(range, type, bins);
    double low = edge_rounded(edges.low, edges.type), high = edge_rounded(edges.high, edges.type);
    if (!(low < high) || !isfinite(low) || !isfinite(high) || !isfinite(edges.step))
        return "the range must be two finite floats, the lower first, and no wider than their type can say";
    return even_edges_rise(&edges)
               ? NULL
               : "the bins are narrower than the gaps between floats; use fewer bins or a wider range";
}
