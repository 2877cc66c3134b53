/* The edges of a dimension's bins, and values inside and outside them. It follows the words of struct bin_range, and
 * shares no arithmetic with the strategies. Valid C11 and C++. */
#pragma once

#include "kernels/input/events.h"
#include "values.h"

HOST_DEVICE bool binned(const struct dimension *of)
{
    return binning_of(&of->range, of->type) != BINS_BY_TYPE;
}

HOST_DEVICE enum key_type binned_edge_type(const struct dimension *of)
{
    switch (edge_type_of(&of->range, of->type)) {
    case EDGES_F16:
        return KEY_F16;
    case EDGES_F32:
        return KEY_F32;
    case EDGES_I64:
        return KEY_I64;
    case EDGES_U64:
        return KEY_U64;
    case EDGES_F64:
    case EDGES_OWN:
        break;
    }
    return KEY_F64;
}

/* Edge 0 to `counters`. Volatile keeps a product from being fused with its sum. */
HOST_DEVICE double binned_edge(const struct dimension *of, uint32_t edge)
{
    enum key_type type = binned_edge_type(of), each = of->range.float_edges ? type : KEY_F64;
    if (of->range.binning == BINS_GIVEN)
        return values_number(type, values_load(of->range.edges, key_bytes(type), edge));
    double low = values_rounded(each, of->range.low), high = values_rounded(each, of->range.high);
    if (edge == of->counters)
        return values_rounded(type, high);
    double step = values_rounded(each, values_rounded(each, high - low) / values_rounded(each, of->counters));
    volatile double offset = values_rounded(each, values_rounded(each, edge) * step);
    return values_rounded(type, offset + low);
}

/* Somewhere in the bin. If the type has no value there, it is always the same one, the first past it. */
HOST_DEVICE uint64_t binned_hit(const struct dimension *of, uint32_t bin, uint32_t random)
{
    uint64_t first = values_from(of->type, binned_edge(of, bin), true);
    double low = values_number(of->type, first), high = binned_edge(of, bin + 1);
    double from = isinf(low) ? high - 1000 : low, to = isinf(high) ? low + 1000 : high;
    uint64_t inside = values_nearest(of->type, from + (to - from) * (random >> 16) / 65536);
    double number = values_number(of->type, inside);
    return number >= low && number < high ? inside : first;
}

/* The nearest value above all the bins, or below. False if the type has none. */
HOST_DEVICE bool binned_outside(const struct dimension *of, bool above, uint64_t *bits)
{
    double end = binned_edge(of, above ? of->counters : 0);
    *bits = values_from(of->type, nextafter(end, (double)(above ? INFINITY : -INFINITY)), above);
    return above ? values_number(of->type, *bits) > end : values_number(of->type, *bits) < end;
}

/* A NaN, an infinity or the nearest value outside the bins. */
HOST_DEVICE uint64_t binned_miss(const struct dimension *of, uint32_t random)
{
    uint64_t beside;
    bool above = random >> 31, found = binned_outside(of, above, &beside);
    if (key_kind(of->type) != KIND_FLOAT) {
        if (!found)
            binned_outside(of, !above, &beside);
        return beside;
    }
    if (!found || random % 3 == 0)
        return values_nearest(of->type, NAN);
    return random % 3 == 1 ? values_nearest(of->type, above ? INFINITY : -INFINITY) : beside;
}
