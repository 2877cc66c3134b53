/* Checks totals without counting. Each counter has a mark of 64 random bits. The marks of all events add up, modulo
 * 2^64, to the sum of each total times its mark; wrong totals keep that sum with a chance below 2^-32. */
#pragma once

#include "mixture.h"

#ifdef __cplusplus
extern "C" {
#endif

HOST_DEVICE uint64_t fingerprint_mark(uint32_t key)
{
    uint64_t x = (key + 1ull) * 0x9E3779B97F4A7C15u;
    x = (x ^ (x >> 32)) * 0xBF58476D1CE4E5B9u;
    x = (x ^ (x >> 29)) * 0x94D049BB133111EBu;
    return key == KEY_MISS ? 0 : x ^ (x >> 32);
}

HOST_DEVICE uint64_t fingerprint_of_total(const struct mixture *mixture, const void *totals, uint32_t key)
{
    bool wide = mixture->counter_type == COUNTER_U64;
    return (wide ? ((const uint64_t *)totals)[key] : ((const uint32_t *)totals)[key]) * fingerprint_mark(key);
}

/* All buffers are the device's. Each function adds to *sum, and returns the device's error code. */
struct fingerprinter {
    int (*store_keys)(const struct mixture *mixture, void *keys, uint64_t *sum);
    int (*read_totals)(const struct mixture *mixture, const void *totals, uint64_t *sum);
};

extern const struct fingerprinter fingerprinter_cpu, fingerprinter_cuda;

#ifdef __cplusplus
}
#endif
