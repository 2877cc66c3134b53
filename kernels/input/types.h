/* What keys, weights and totals are made of. Valid C11 and C++.
 *
 * Each type is one row of a table, from which its enum, name, size and C type follow. Code that must treat the types
 * differently does so in a `switch` with no default, which the build turns into an error when a row is forgotten. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An integer key names its counter; a negative one, or one of `counters` or more, is a miss. A float falls in a bin.
 * ROW(enum, name, C type). New rows go last, since stored plug-ins and sets of types go by the numbers. */
#define KEY_TYPE_TABLE(ROW)                                                                                            \
    ROW(KEY_U32, "u32", uint32_t)                                                                                      \
    ROW(KEY_U8, "u8", uint8_t)                                                                                         \
    ROW(KEY_U16, "u16", uint16_t)                                                                                      \
    ROW(KEY_I32, "i32", int32_t)                                                                                       \
    ROW(KEY_I64, "i64", int64_t)                                                                                       \
    ROW(KEY_F32, "f32", float)

#define COUNTER_TYPE_TABLE(ROW)                                                                                        \
    ROW(COUNTER_U32, "u32", uint32_t)                                                                                  \
    ROW(COUNTER_U64, "u64", uint64_t)                                                                                  \
    ROW(COUNTER_F64, "f64", double)

/* ROW(enum, name, C type, the totals that it is summed in). */
#define WEIGHT_TYPE_TABLE(ROW)                                                                                         \
    ROW(WEIGHTS_U32, "u32", uint32_t, COUNTER_U64)                                                                     \
    ROW(WEIGHTS_F32, "f32", float, COUNTER_F64)

#define TYPE_ENUM(type, ...) type,
#define TYPE_NAME(type, name, ...) name,
#define TYPE_ONE(...) +1 /* NOLINT(bugprone-macro-parentheses) */
#define TYPE_BYTES(type, name, element) sizeof(element),
#define WEIGHT_BYTES(type, name, element, totals) sizeof(element),
#define WEIGHT_TOTALS(type, name, element, totals) totals,

enum key_type { KEY_TYPE_TABLE(TYPE_ENUM) };
enum counter_type { COUNTER_TYPE_TABLE(TYPE_ENUM) };
enum weight_type { WEIGHTS_NONE, WEIGHT_TYPE_TABLE(TYPE_ENUM) };

enum {
    KEY_TYPES = KEY_TYPE_TABLE(TYPE_ONE),
    COUNTER_TYPES = COUNTER_TYPE_TABLE(TYPE_ONE),
    WEIGHT_TYPES = 1 WEIGHT_TYPE_TABLE(TYPE_ONE)
};

#ifdef __CUDACC__
#define HOST_DEVICE static __host__ __device__ __forceinline__
#else
#define HOST_DEVICE static inline
#endif

HOST_DEVICE size_t key_bytes(enum key_type type)
{
    const uint8_t bytes[] = {KEY_TYPE_TABLE(TYPE_BYTES)};
    return bytes[type];
}

HOST_DEVICE size_t counter_bytes(enum counter_type type)
{
    const uint8_t bytes[] = {COUNTER_TYPE_TABLE(TYPE_BYTES)};
    return bytes[type];
}

HOST_DEVICE size_t weight_bytes(enum weight_type type)
{
    const uint8_t bytes[] = {0, WEIGHT_TYPE_TABLE(WEIGHT_BYTES)};
    return bytes[type];
}

/* The type that weights are summed in; without weights, that of the counts. */
HOST_DEVICE enum counter_type sum_type(enum weight_type weights, enum counter_type counts)
{
    const enum counter_type totals[] = {counts, WEIGHT_TYPE_TABLE(WEIGHT_TOTALS)};
    return totals[weights];
}

/* Even bins, as numpy.histogram(float32 array, bins, range=(low, high)) has them. Edge i is i * step + low, rounded to
 * double after each operation and then to float, and the last edge is high. A bin holds its lower edge, and the last
 * bin its upper edge too. NaN and anything outside are misses. */
struct bin_range {
    double low, high;
    bool float_edges; /* each operation is rounded to float, as NumPy does when it finds the range itself */
};

/* Why floats cannot be told into so many bins, or NULL. */
static inline const char *bin_range_obstacle(struct bin_range range, uint32_t bins)
{
    float low = (float)range.low, high = (float)range.high, largest = fmaxf(fabsf(low), fabsf(high));
    if (!(low < high) || largest > 0x1.fffffep127f)
        return "the range must be two finite floats, the lower first";
    if ((range.high - range.low) / bins < largest - nextafterf(largest, 0))
        return "the bins are narrower than the gaps between floats; use fewer bins or a wider range";
    return NULL;
}
