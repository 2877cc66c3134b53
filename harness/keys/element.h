/* Arrays on the host, of any type in kernels/input/types.h. Weights and edges are held in the key type that is like
 * theirs. A long double holds every value of every one of them. */
#pragma once

#include "harness/base/text.h"
#include "harness/device/values.h"

#include <float.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold any 64-bit integer");

const char *element_name(enum key_type type);
enum key_type element_of_weights(enum weight_type type); /* not WEIGHTS_NONE */

/* The least value of an integer type. */
static inline int64_t element_least(enum key_type type)
{
    return key_kind(type) == KIND_SIGNED ? -(int64_t)values_greatest_integer(type) - 1 : 0;
}

/* To the nearest double, as NumPy converts. */
static inline double element_real(enum key_type type, const void *values, uint64_t i)
{
    return values_number(type, values_load(values, key_bytes(type), i));
}

/* Of an integer type. A u64 from 2^63 up comes out negative. */
static inline int64_t element_integer(enum key_type type, const void *values, uint64_t i)
{
    return (int64_t)values_extended(type, values_load(values, key_bytes(type), i));
}

static inline long double element_get(enum key_type type, const void *values, uint64_t i)
{
    return key_kind(type) == KIND_FLOAT    ? (long double)element_real(type, values, i)
           : key_kind(type) == KIND_SIGNED ? (long double)element_integer(type, values, i)
                                           : (long double)values_load(values, key_bytes(type), i);
}

/* A float type gets the nearest value, by way of a double, or an infinity. An integer type must hold the value. */
static inline void element_set(enum key_type type, void *values, uint64_t i, long double value)
{
    values_store(values, key_bytes(type), i,
                 key_kind(type) == KIND_FLOAT ? values_nearest(type, (double)value)
                 : value < 0                  ? (uint64_t)(int64_t)value
                                              : (uint64_t)value);
}

/* With every digit that it needs. */
struct label element_text(enum key_type type, const void *values, uint64_t i);
