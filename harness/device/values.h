/* A value of any type as its bits, and the number that they stand for. No strategy uses any of this. Valid C11 and C++.
 */
#pragma once

#include "kernels/input/types.h"

#include <string.h>

/* Element i, zero-extended. */
HOST_DEVICE uint64_t values_load(const void *array, size_t bytes, uint64_t i)
{
    return bytes == 1   ? ((const uint8_t *)array)[i]
           : bytes == 2 ? ((const uint16_t *)array)[i]
           : bytes == 4 ? ((const uint32_t *)array)[i]
                        : ((const uint64_t *)array)[i];
}

HOST_DEVICE void values_store(const void *array, size_t bytes, uint64_t i, uint64_t bits)
{
    if (bytes == 1)
        ((uint8_t *)array)[i] = (uint8_t)bits;
    else if (bytes == 2)
        ((uint16_t *)array)[i] = (uint16_t)bits;
    else if (bytes == 4)
        ((uint32_t *)array)[i] = (uint32_t)bits;
    else
        ((uint64_t *)array)[i] = bits;
}

HOST_DEVICE uint64_t values_top_bit(enum key_type type)
{
    return UINT64_C(1) << (8 * key_bytes(type) - 1);
}

/* An integer's bits, extended to 64 by its sign. */
HOST_DEVICE uint64_t values_extended(enum key_type type, uint64_t bits)
{
    uint64_t sign = key_kind(type) == KIND_SIGNED ? values_top_bit(type) : 0;
    return (bits ^ sign) - sign;
}

HOST_DEVICE uint64_t values_greatest_integer(enum key_type type)
{
    return (values_top_bit(type) << (key_kind(type) == KIND_UNSIGNED)) - 1;
}

/* The bits after the point; 0 for an integer. */
HOST_DEVICE int values_fraction_bits(enum key_type type)
{
    switch (type) {
    case KEY_BF16:
        return 7;
    case KEY_F16:
        return 10;
    case KEY_F32:
        return 23;
    case KEY_F64:
        return 52;
    case KEY_U8:
    case KEY_U16:
    case KEY_U32:
    case KEY_U64:
    case KEY_I8:
    case KEY_I16:
    case KEY_I32:
    case KEY_I64:
        break;
    }
    return 0;
}

HOST_DEVICE uint64_t values_infinity(enum key_type type)
{
    return values_top_bit(type) - (UINT64_C(1) << values_fraction_bits(type));
}

/* The exponent of a float type's smallest normal number. */
HOST_DEVICE int values_least_exponent(enum key_type type)
{
    return 1 - (int)(values_infinity(type) >> values_fraction_bits(type) >> 1);
}

/* Exact, but for integers past 2^53. */
HOST_DEVICE double values_number(enum key_type type, uint64_t bits)
{
    if (type == KEY_F64) {
        double number;
        memcpy(&number, &bits, sizeof number);
        return number;
    }
    if (type == KEY_F32) {
        float number;
        uint32_t word = (uint32_t)bits;
        memcpy(&number, &word, sizeof number);
        return number;
    }
    if (key_kind(type) != KIND_FLOAT)
        return key_kind(type) == KIND_SIGNED ? (double)(int64_t)values_extended(type, bits) : (double)bits;
    uint64_t size = bits & (values_top_bit(type) - 1);
    int fraction = values_fraction_bits(type), octave = size >> fraction ? (int)(size >> fraction) - 1 : 0;
    double number = size > values_infinity(type)    ? NAN
                    : size == values_infinity(type) ? INFINITY
                                                    : ldexp((double)(size - ((uint64_t)octave << fraction)),
                                                            octave + values_least_exponent(type) - fraction);
    return bits & values_top_bit(type) ? -number : number;
}

HOST_DEVICE uint64_t values_nearest_integer(enum key_type type, double number)
{
    uint64_t greatest = values_greatest_integer(type), all = 2 * values_top_bit(type) - 1;
    double whole = rint(number), least = key_kind(type) == KIND_SIGNED ? -(double)values_top_bit(type) : 0;
    if (whole >= (double)greatest)
        return greatest;
    whole = whole > least ? whole : least;
    return whole < 0 ? (uint64_t)(int64_t)whole & all : (uint64_t)whole;
}

/* Ties go to the even one. Floats overflow to infinity, and integers stop at their ends. */
HOST_DEVICE uint64_t values_nearest(enum key_type type, double number)
{
    if (type == KEY_F64) {
        uint64_t bits;
        memcpy(&bits, &number, sizeof bits);
        return bits;
    }
    if (type == KEY_F32) {
        uint32_t bits;
        float narrow = (float)number;
        memcpy(&bits, &narrow, sizeof bits);
        return bits;
    }
    if (key_kind(type) != KIND_FLOAT)
        return values_nearest_integer(type, number);
    uint64_t sign = signbit(number) ? values_top_bit(type) : 0, infinity = values_infinity(type);
    int fraction = values_fraction_bits(type), least = values_least_exponent(type);
    if (!isfinite(number))
        return sign | infinity | (isnan(number) ? UINT64_C(1) << fraction >> 1 : 0);
    int exponent = number != 0 && ilogb(number) > least ? ilogb(number) : least;
    uint64_t units = (uint64_t)rint(ldexp(fabs(number), fraction - exponent));
    uint64_t size = ((uint64_t)(exponent - least) << fraction) + units;
    return sign | (size < infinity ? size : infinity);
}

HOST_DEVICE double values_rounded(enum key_type type, double number)
{
    return values_number(type, values_nearest(type, number));
}

/* The next value up or down, or the same one at the end of the type. */
HOST_DEVICE uint64_t values_beside(enum key_type type, uint64_t bits, bool up)
{
    uint64_t top = values_top_bit(type), all = 2 * top - 1, size = bits & (top - 1);
    if (key_kind(type) != KIND_FLOAT) {
        uint64_t end = (values_greatest_integer(type) + !up) & all;
        return bits == end ? bits : (up ? bits + 1 : bits - 1) & all;
    }
    if (!size)
        return up ? 1 : top + 1;
    return up == (bits >= top) ? bits - 1 : bits + (size < values_infinity(type));
}

/* The first value that is met on the way up or down from the number, or else the type's last. */
HOST_DEVICE uint64_t values_from(enum key_type type, double number, bool up)
{
    uint64_t bits = values_nearest(type, number);
    double nearest = values_number(type, bits);
    return (up ? nearest < number : nearest > number) ? values_beside(type, bits, up) : bits;
}
