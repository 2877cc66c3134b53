#pragma once

#include "harness/base/status.h"
#include "key_array.h"

struct key_summary {
    uint64_t distinct, top_key, top_count; /* of equally frequent keys, the smallest is the top one */
    uint64_t hits;
    long double weight_sum; /* of an array's hits */
};

struct key_summary key_summarise(const uint64_t *totals, uint32_t counters);

/* Of the array on its own counters, cut into so many rows; a key is then row * counters + counter. Time and memory
 * follow the number of events, however many counters there are. */
enum status key_summarise_array(const struct key_array *array, uint64_t rows, struct key_summary *summary);
