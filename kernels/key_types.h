/* What keys, weights and totals are made of. Valid C11 and C++. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An integer key names its counter; a negative one, or one of `counters` or more, is a miss. A float falls in a bin. */
enum key_type { KEY_U32, KEY_U8, KEY_U16, KEY_I32, KEY_I64, KEY_F32 };

enum weight_type { WEIGHTS_NONE, WEIGHTS_U32, WEIGHTS_F32 };

/* u32 weights are summed in COUNTER_U64, and f32 weights, but nothing else, in COUNTER_F64. */
enum counter_type { COUNTER_U32, COUNTER_U64, COUNTER_F64 };

/* Even bins, as numpy.histogram(float32 array, bins, range=(low, high)) has them. Edge i is i * step + low, rounded to
 * double after each operation and then to float, and the last edge is high. A bin holds its lower edge, and the last
 * bin its upper edge too. NaN and anything outside are misses. */
struct bin_range {
    double low, high;
    bool float_edges; /* each operation is rounded to float, as NumPy does when it finds the range itself */
};

static inline size_t key_bytes(enum key_type type)
{
    return type == KEY_U8 ? 1 : type == KEY_U16 ? 2 : type == KEY_I64 ? 8 : 4;
}

static inline size_t counter_bytes(enum counter_type type)
{
    return type == COUNTER_U32 ? sizeof(uint32_t) : sizeof(uint64_t);
}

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
