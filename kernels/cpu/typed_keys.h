/* From a key of any type to its counter. */
#pragma once

#include "kernels/strategy.h"

/* Volatile keeps the product from being fused with the sum, which would round differently from NumPy. */
static inline float cpu_lower_edge(struct bin_range range, uint32_t bins, uint32_t bin)
{
    if (range.float_edges) {
        volatile float above_low = ((float)range.high - (float)range.low) / (float)bins * (float)bin;
        return (float)range.low + above_low;
    }
    volatile double above_low = (range.high - range.low) / bins * bin;
    return (float)(range.low + above_low);
}

/* Scaling finds the bin or one beside it. */
static inline uint32_t cpu_bin(float key, struct bin_range range, uint32_t bins)
{
    if (isnan(key) || key < (float)range.low || key > (float)range.high)
        return KEY_MISS;
    double scaled = (key - range.low) * (bins / (range.high - range.low));
    uint32_t bin = scaled < 0 ? 0 : scaled < bins ? (uint32_t)scaled : bins - 1;
    while (bin < bins - 1 && cpu_lower_edge(range, bins, bin + 1) <= key)
        bin++;
    while (bin && cpu_lower_edge(range, bins, bin) > key)
        bin--;
    return bin;
}

static inline uint32_t cpu_typed_key(const struct count_job *job, uint64_t index)
{
    switch (job->key_type) {
    case KEY_U8:
        return ((const uint8_t *)job->typed_keys)[index];
    case KEY_U16:
        return ((const uint16_t *)job->typed_keys)[index];
    case KEY_I64: {
        uint64_t key = ((const uint64_t *)job->typed_keys)[index];
        return key < job->counters ? (uint32_t)key : KEY_MISS;
    }
    case KEY_F32:
        return cpu_bin(((const float *)job->typed_keys)[index], job->range, job->counters);
    default: /* a negative i32 reads as 2^31 or more */
        return job->keys[index];
    }
}
