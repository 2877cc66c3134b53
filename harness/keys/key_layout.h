/* From the values that were read to a count: its events, rows, counters and bins. */
#pragma once

#include "value_store.h"

/* Fails unless the values make whole events, and the events equal rows. Sets the array's count. */
enum status key_layout_events(const struct value_store *keys);

/* Gives the array, in each of its types, its counters, bins and hash. `edges` is how many were read. */
enum status key_layout_counters(const struct value_store *keys, uint64_t edges);
