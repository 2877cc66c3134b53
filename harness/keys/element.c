#include "element.h"

#include <string.h>

const char *element_name(enum key_type type)
{
    static const char *const names[] = {KEY_TYPE_TABLE(TYPE_NAME)};
    return names[type];
}

/* clang-format off */
#define IF_SAME(type, name, element, kind) , element *: type /* NOLINT(bugprone-macro-parentheses) */
#define LIKE_WEIGHT(type, name, element, totals) [type] = _Generic((element *)0 KEY_TYPE_TABLE(IF_SAME)),
/* clang-format on */

enum key_type element_of_weights(enum weight_type type)
{
    static const enum key_type like[] = {WEIGHT_TYPE_TABLE(LIKE_WEIGHT)};
    return like[type];
}

enum key_type element_of_edges(enum edge_type type)
{
    switch (type) {
    case EDGES_F16:
        return KEY_F16;
    case EDGES_F32:
        return KEY_F32;
    case EDGES_I64:
        return KEY_I64;
    case EDGES_U64:
        return KEY_U64;
    case EDGES_OWN:
    case EDGES_F64:
        break;
    }
    return KEY_F64;
}

uint64_t element_most(enum key_type type)
{
    return UINT64_MAX >> (64 - 8 * key_bytes(type) + (key_kind(type) == KIND_SIGNED));
}

int64_t element_least(enum key_type type)
{
    return key_kind(type) == KIND_SIGNED ? -(int64_t)element_most(type) - 1 : 0;
}

struct label element_text(enum key_type type, const void *values, uint64_t i)
{
    return key_kind(type) == KIND_FLOAT ? text_shortest(element_real(type, values, i))
                                        : text_f("%.0Lf", element_get(type, values, i));
}

enum { F16_FRACTION_BITS = 10, BF16_FRACTION_BITS = 7, HALF_SIGN = 1 << 15 };

static float float_of_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

float element_f16_value(struct f16_bits half)
{
    uint32_t exponent = half.bits >> F16_FRACTION_BITS & 31, fraction = half.bits & 1023;
    float magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                      : exponent     ? float_of_bits((exponent + 127 - 15) << 23 | fraction << 13)
                                     : (float)fraction * 0x1p-24f;
    return half.bits & HALF_SIGN ? -magnitude : magnitude;
}

float element_bf16_value(struct bf16_bits half)
{
    return float_of_bits((uint32_t)half.bits << 16);
}

/* The nearest float of 16 bits. Their patterns rise with their values, so rounding up carries into the exponent. */
static uint16_t half_bits(long double value, int fraction_bits)
{
    int least_exponent = 2 - (1 << (14 - fraction_bits));
    long infinity = HALF_SIGN - (1 << fraction_bits), bits = infinity + (isnan(value) ? 1 << (fraction_bits - 1) : 0);
    if (isfinite(value)) {
        int exponent = ilogbl(fmaxl(fabsl(value), ldexpl(1, least_exponent)));
        bits = ((long)(exponent - least_exponent) << fraction_bits) +
               lrintl(ldexpl(fabsl(value), fraction_bits - exponent));
        bits = bits < infinity ? bits : infinity;
    }
    return (uint16_t)(bits | (signbit(value) ? HALF_SIGN : 0));
}

void element_set(enum key_type type, void *values, uint64_t i, long double value)
{
    switch (type) {
    case KEY_F32:
        ((float *)values)[i] = (float)value;
        break;
    case KEY_F64:
        ((double *)values)[i] = (double)value;
        break;
    case KEY_F16:
        element_set_bits(type, values, i, half_bits(value, F16_FRACTION_BITS));
        break;
    case KEY_BF16:
        element_set_bits(type, values, i, half_bits(value, BF16_FRACTION_BITS));
        break;
    case KEY_U8:
    case KEY_U16:
    case KEY_U32:
    case KEY_U64:
    case KEY_I8:
    case KEY_I16:
    case KEY_I32:
    case KEY_I64:
        element_set_bits(type, values, i, value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value);
        break;
    }
}
