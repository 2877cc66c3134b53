/* Keys held on the host: a user's file, or an edge case. */
#pragma once

#include <stdint.h>

struct key_array {
    uint32_t *keys;
    uint64_t count;
    uint64_t hash;     /* of the keys, not of the file, so that a format does not change a case's name */
    uint32_t counters; /* the largest key + 1 */
};

/* Fills in `hash` and `counters`. */
void key_array_seal(struct key_array *array);
