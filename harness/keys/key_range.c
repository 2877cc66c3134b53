#include "key_range.h"

#include <stdlib.h>

enum status key_range_parse(const char *text, struct bin_range *range)
{
    char *comma, *end = NULL;
    *range = (struct bin_range){.low = strtod(text, &comma)};
    if (comma > text && *comma == ',')
        range->high = strtod(comma + 1, &end);
    if (!end || end == comma + 1 || *end)
        return FAIL(STATUS_USAGE, "--range: '%s' is not valid; it takes LOW,HIGH, such as -1,2.5", text);
    const char *obstacle = bins_obstacle(range, KEY_F32, 1);
    return obstacle ? FAIL(STATUS_USAGE, "--range %s: %s", text, obstacle) : STATUS_OK;
}

struct bin_range key_range_of(const struct key_array *array)
{
    const float *values = array->typed_keys;
    float low = INFINITY, high = -INFINITY;
    for (uint64_t i = 0; i < array->count; i++)
        if (isfinite(values[i])) {
            low = values[i] < low ? values[i] : low;
            high = values[i] > high ? values[i] : high;
        }
    if (low > high)
        return (struct bin_range){0, 1, false};
    float margin = low == high ? 0.5f : 0;
    return (struct bin_range){low - margin, high + margin, true};
}
