/* Arrays on the host, of any type in kernels/input/types.h. Weights and edges are held in the key type that is like
 * theirs. A long double holds every value of every one of them. */
#pragma once

#include "harness/base/text.h"
#include "kernels/input/edges.h"

#include <float.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold any 64-bit integer");

const char *element_name(enum key_type type);
enum key_type element_of_weights(enum weight_type type); /* not WEIGHTS_NONE */
enum key_type element_of_edges(enum edge_type type);     /* not EDGES_OWN */

/* The least and the greatest value of an integer type. */
int64_t element_least(enum key_type type);
uint64_t element_most(enum key_type type);

float element_f16_value(struct f16_bits half);
float element_bf16_value(struct bf16_bits half);

/* clang-format off */
#define ELEMENT_NUMBER(x) \
    _Generic((x), struct f16_bits: element_f16_value(*(const struct f16_bits *)&(x)), \
                  struct bf16_bits: element_bf16_value(*(const struct bf16_bits *)&(x)), default: (x))
#define ELEMENT_GET(type, name, element, kind) case type: return ELEMENT_NUMBER(((const element *)values)[i]);
/* clang-format on */

static inline long double element_get(enum key_type type, const void *values, uint64_t i)
{
    switch (type) {
        KEY_TYPE_TABLE(ELEMENT_GET)
    }
    __builtin_unreachable();
}

/* To the nearest double, as NumPy converts. */
static inline double element_real(enum key_type type, const void *values, uint64_t i)
{
    switch (type) {
        KEY_TYPE_TABLE(ELEMENT_GET)
    }
    __builtin_unreachable();
}

/* Of an integer type. A u64 from 2^63 up comes out negative. */
static inline int64_t element_integer(enum key_type type, const void *values, uint64_t i)
{
    switch (type) {
        KEY_TYPE_TABLE(ELEMENT_GET)
    }
    __builtin_unreachable();
}

/* With every digit that it needs. */
struct label element_text(enum key_type type, const void *values, uint64_t i);

/* Stores the low bits, so -1 is the largest value of an unsigned type. */
static inline void element_set_bits(enum key_type type, void *values, uint64_t i, uint64_t bits)
{
    size_t bytes = key_bytes(type);
    if (bytes == sizeof(uint32_t))
        ((uint32_t *)values)[i] = (uint32_t)bits;
    else if (bytes == sizeof(uint8_t))
        ((uint8_t *)values)[i] = (uint8_t)bits;
    else if (bytes == sizeof(uint16_t))
        ((uint16_t *)values)[i] = (uint16_t)bits;
    else
        ((uint64_t *)values)[i] = bits;
}

/* A float type gets the nearest value, or an infinity. An integer type needs a whole number from -2^63 to 2^64 - 1,
 * and gets its low bits. */
void element_set(enum key_type type, void *values, uint64_t i, long double value);
