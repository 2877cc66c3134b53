#include "fingerprint.h"

static int store_keys(const struct mixture *mixture, uint32_t *keys, uint64_t *sum)
{
    for (uint32_t i = 0; i < mixture->events; i++)
        *sum += fingerprint_mark(keys[i] = mixture_key(mixture, i));
    return 0;
}

static int read_totals(const uint32_t *totals, uint32_t counters, uint64_t *sum)
{
    for (uint32_t key = 0; key < counters; key++)
        *sum += totals[key] * fingerprint_mark(key);
    return 0;
}

const struct fingerprinter fingerprinter_cpu = {store_keys, read_totals};
