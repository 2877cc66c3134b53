#include "key_range.h"

#include "harness/base/text.h"

#include <stdlib.h>

/* Reads a number that ends at a comma or with the text, and returns that place, or NULL. */
static const char *parse_end(const char *text, long double *value, bool *whole)
{
    char *end;
    *value = strtod(text, &end);
    *whole = strspn(text, " +-0123456789") >= (size_t)(end - text);
    if (*whole)
        *value = strtold(text, NULL);
    return end > text && (!*end || *end == ',') ? end : NULL;
}

enum status key_spans_parse(const char *text, uint32_t dimensions, struct key_span *spans)
{
    const char *at = text;
    uint32_t count = 0;
    do {
        struct key_span *span = &spans[count++];
        at = parse_end(at + (count > 1), &span->low, &span->whole_low);
        at = at && *at ? parse_end(at + 1, &span->high, &span->whole_high) : NULL;
        if (at && !(span->low < span->high && isfinite((double)span->high - (double)span->low)))
            return FAIL(STATUS_USAGE,
                        "--range %s: the range must be two finite numbers, the lower first, and no wider than a double "
                        "can say; only --edge-file takes -inf and inf",
                        text);
    } while (at && *at && count < dimensions);
    if (!at || *at || (count > 1 && count < dimensions))
        return FAIL(STATUS_USAGE, "--range: '%s' is not valid; it takes LOW,HIGH, such as -1,2.5%s", text,
                    dimensions > 1 ? ", or such a pair for each dimension" : "");
    return STATUS_OK;
}

enum status key_range_parse(const char *text, struct bin_range *range)
{
    struct key_span span;
    TRY(key_spans_parse(text, 1, &span));
    *range = (struct bin_range){.low = (double)span.low, .high = (double)span.high};
    return STATUS_OK;
}

/* The last integer inside an end. As in NumPy, an end that is no integer is compared with each key as a double. */
static long double last_inside(long double end, bool whole, int outwards)
{
    long double last = outwards < 0 ? ceill(end) : floorl(end);
    while (!whole && fabsl(last) < 0x1p64L && (double)(last + outwards) == end)
        last += outwards;
    return last;
}

struct bin_range key_range_over(struct key_span span, enum key_type type)
{
    struct bin_range range = {.low = (double)span.low, .high = (double)span.high};
    if (key_kind(type) == KIND_FLOAT)
        return range;
    range.binning = BINS_EVEN;
    const long double blurred = 0x1p53L; /* from here on, a double stands for several integers */
    long double first = fmaxl(last_inside(span.low, span.whole_low, -1), element_least(type));
    long double last = fminl(last_inside(span.high, span.whole_high, 1), values_greatest_integer(type));
    range.exact_ends =
        values_greatest_integer(type) >= blurred && first <= last &&
        ((span.whole_low && fabsl(span.low) >= blurred) || (span.whole_high && fabsl(span.high) >= blurred));
    if (range.exact_ends) {
        element_set(type, &range.first, 0, first);
        element_set(type, &range.last, 0, last);
    }
    return range;
}

struct bin_range key_range_of(const struct key_array *array, uint32_t which, enum edge_type edge_type)
{
    uint32_t dimensions = key_array_dimensions(array);
    double low = INFINITY, high = -INFINITY;
    for (uint64_t i = which; i < array->count * dimensions; i += dimensions) {
        double value = element_real(array->type, array->typed_keys, i);
        if (isfinite(value)) {
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
    }
    struct bin_range range = {.high = 1, .edge_type = edge_type};
    if (low > high)
        return range;
    double margin = low == high ? 0.5 : 0;
    range.low = edge_rounded(low - margin, edge_type_of(&range, array->type));
    range.high = edge_rounded(high + margin, edge_type_of(&range, array->type));
    range.float_edges = true;
    return range;
}
