/* What keys, weights and totals are made of. Valid C11 and C++.
 *
 * Each type is one row of a table, from which its enum, name, size and C type follow. Code that must treat the types
 * differently does so in a `switch` with no default, which the build turns into an error when a row is forgotten. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum type_kind { KIND_UNSIGNED, KIND_SIGNED, KIND_FLOAT };

/* C has no type for these two. */
struct f16_bits {
    uint16_t bits;
};
struct bf16_bits {
    uint16_t bits;
};

/* An integer key names its counter; a negative one, or one of `counters` or more, is a miss. A float falls in a bin,
 * and so may an integer: see edges.h. ROW(enum, name, C type, kind). New rows go last. */
#define KEY_TYPE_TABLE(ROW)                                                                                            \
    ROW(KEY_U32, "u32", uint32_t, KIND_UNSIGNED)                                                                       \
    ROW(KEY_U8, "u8", uint8_t, KIND_UNSIGNED)                                                                          \
    ROW(KEY_U16, "u16", uint16_t, KIND_UNSIGNED)                                                                       \
    ROW(KEY_I32, "i32", int32_t, KIND_SIGNED)                                                                          \
    ROW(KEY_I64, "i64", int64_t, KIND_SIGNED)                                                                          \
    ROW(KEY_F32, "f32", float, KIND_FLOAT)                                                                             \
    ROW(KEY_F64, "f64", double, KIND_FLOAT)                                                                            \
    ROW(KEY_F16, "f16", struct f16_bits, KIND_FLOAT)                                                                   \
    ROW(KEY_BF16, "bf16", struct bf16_bits, KIND_FLOAT)                                                                \
    ROW(KEY_I8, "i8", int8_t, KIND_SIGNED)                                                                             \
    ROW(KEY_I16, "i16", int16_t, KIND_SIGNED)                                                                          \
    ROW(KEY_U64, "u64", uint64_t, KIND_UNSIGNED)

#define COUNTER_TYPE_TABLE(ROW)                                                                                        \
    ROW(COUNTER_U32, "u32", uint32_t)                                                                                  \
    ROW(COUNTER_U64, "u64", uint64_t)                                                                                  \
    ROW(COUNTER_F64, "f64", double)

/* ROW(enum, name, C type, the totals that it is summed in). Integer sums are modulo 2^64, so those of i64 weights read
 * as i64. */
#define WEIGHT_TYPE_TABLE(ROW)                                                                                         \
    ROW(WEIGHTS_U32, "u32", uint32_t, COUNTER_U64)                                                                     \
    ROW(WEIGHTS_F32, "f32", float, COUNTER_F64)                                                                        \
    ROW(WEIGHTS_I64, "i64", int64_t, COUNTER_U64)                                                                      \
    ROW(WEIGHTS_F64, "f64", double, COUNTER_F64)

#define TYPE_ENUM(type, ...) type,
#define TYPE_NAME(type, name, ...) name,
#define TYPE_ONE(...) +1 /* NOLINT(bugprone-macro-parentheses) */
#define TYPE_BYTES(type, name, element) sizeof(element),
#define TYPE_BYTES_OF_4(type, name, element, last) sizeof(element),
#define TYPE_LAST_OF_4(type, name, element, last) last,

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
    const uint8_t bytes[] = {KEY_TYPE_TABLE(TYPE_BYTES_OF_4)};
    return bytes[type];
}

HOST_DEVICE enum type_kind key_kind(enum key_type type)
{
    const enum type_kind kinds[] = {KEY_TYPE_TABLE(TYPE_LAST_OF_4)};
    return kinds[type];
}

HOST_DEVICE size_t counter_bytes(enum counter_type type)
{
    const uint8_t bytes[] = {COUNTER_TYPE_TABLE(TYPE_BYTES)};
    return bytes[type];
}

HOST_DEVICE size_t weight_bytes(enum weight_type type)
{
    const uint8_t bytes[] = {0, WEIGHT_TYPE_TABLE(TYPE_BYTES_OF_4)};
    return bytes[type];
}

/* The type that weights are summed in; without weights, that of the counts. */
HOST_DEVICE enum counter_type sum_type(enum weight_type weights, enum counter_type counts)
{
    const enum counter_type totals[] = {counts, WEIGHT_TYPE_TABLE(TYPE_LAST_OF_4)};
    return totals[weights];
}
