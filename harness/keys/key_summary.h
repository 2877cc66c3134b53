#pragma once

#include <stdint.h>

struct key_summary {
    uint64_t distinct, top_key, top_count; /* of equally frequent keys, the smallest is the top one */
};

struct key_summary key_summarise(const uint64_t *totals, uint32_t counters);
