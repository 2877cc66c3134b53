/* Keys held on the host, with their weights if they have any: a user's file, or an edge case. */
#pragma once

#include "kernels/input/edges.h"

/* Zero means u32 keys without weights. */
struct key_array {
    union {
        uint32_t *keys;
        void *typed_keys;
    };
    uint64_t count;
    uint64_t hash;     /* of the values, range and weights, so that a file's format does not change a case's name */
    uint32_t counters; /* what to count on, unless a workload says otherwise. Any key may be a miss. */
    enum key_type type;
    struct bin_range range; /* for KEY_F32 */
    enum weight_type weight_type;
    void *weights;          /* one for each key */
    struct key_array *next; /* the same keys in another type, which share the weights */

    /* Sentences for the user, or "": how a file's values came to have their type, and what else loading did to them. */
    char type_notes[320], value_notes[640];
};

/* Key i of an integer type. */
static inline int64_t key_array_integer(const struct key_array *array, uint64_t i)
{
    switch (array->type) {
    case KEY_U8:
        return ((const uint8_t *)array->typed_keys)[i];
    case KEY_U16:
        return ((const uint16_t *)array->typed_keys)[i];
    case KEY_I32:
        return ((const int32_t *)array->typed_keys)[i];
    case KEY_I64:
        return ((const int64_t *)array->typed_keys)[i];
    default:
        return array->keys[i];
    }
}

/* Fills in `hash`, and `counters` with the largest integer key that could name a counter, plus 1. */
void key_array_seal(struct key_array *array);

/* The keys in this type if they were loaded in it, and otherwise as they are. */
const struct key_array *key_array_as(const struct key_array *array, enum key_type type);

/* How many keys name none of so many counters, or fall in no bin. */
uint64_t key_array_misses(const struct key_array *array, uint32_t counters);

void key_array_free(struct key_array *array);
