#include "fingerprint.h"

static int store_keys(const struct mixture *mixture, void *keys, uint64_t *sum)
{
    for (uint32_t i = 0; i < mixture->events; i++)
        *sum += fingerprint_mark(mixture_store(mixture, keys, i));
    return 0;
}

static int read_totals(const struct mixture *mixture, const void *totals, uint64_t *sum)
{
    for (uint32_t key = 0; key < mixture->counters; key++)
        *sum += fingerprint_of_total(mixture, totals, key);
    return 0;
}

const struct fingerprinter fingerprinter_cpu = {store_keys, read_totals};
