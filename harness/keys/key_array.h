/* Keys held on the host, with their weights and edges if they have any: a user's file, or an edge case. */
#pragma once

#include "element.h"
#include "kernels/input/events.h"

/* Zero means u32 keys in one dimension, without weights. The array owns what it points to. */
struct key_array {
    union { /* `dimensions` values for each event, side by side */
        uint32_t *keys;
        void *typed_keys;
    };
    uint64_t count;    /* of events */
    uint64_t hash;     /* of the values, bins and weights, so that a file's format does not change a case's name */
    uint32_t counters; /* what to count on, unless a workload says otherwise. Any key may be a miss. */
    enum key_type type;
    union { /* Given edges are in host memory, and all the dimensions share them. */
        struct bin_range range;
        struct bin_range ranges[DIMENSIONS_MAX];
    };
    uint64_t rows;                  /* that the events were found to divide into; 0 is one */
    uint32_t dimensions;            /* 0 is one */
    uint32_t shape[DIMENSIONS_MAX]; /* how `counters` is split among them; zero for key_array_even_shape's way */
    enum weight_type weight_type;
    void *weights;          /* one for each event */
    struct key_array *next; /* the same keys in another type, which share the weights and the edges */

    /* Sentences for the user, or "": how a file's values came to have their type, and what else loading did to them. */
    char type_notes[320], value_notes[1024];
};

static inline uint32_t key_array_dimensions(const struct key_array *array)
{
    return array->dimensions ? array->dimensions : 1;
}

/* Whether the keys are values that fall into bins, rather than the numbers of counters. */
static inline bool key_array_has_bins(const struct key_array *array)
{
    return binning_of(&array->range, array->type) != BINS_BY_TYPE;
}

/* Key i of an integer type. */
static inline int64_t key_array_integer(const struct key_array *array, uint64_t i)
{
    return element_integer(array->type, array->typed_keys, i);
}

static inline long double key_array_weight(const struct key_array *array, uint64_t event)
{
    return element_get(element_of_weights(array->weight_type), array->weights, event);
}

/* Splits so many cells into factors that are as nearly equal as their divisors allow, the smallest first. */
void key_array_even_shape(uint32_t cells, uint32_t dimensions, uint32_t *shape);

/* Such as "19 x 19". */
struct label key_array_shape_text(const struct key_array *array);

/* One dimension of a count on so many cells, as one row, with pointers into host memory. */
struct dimension key_array_dimension(const struct key_array *array, uint32_t cells, uint32_t which);

/* Fills in `hash`. If there are given edges, `counters` must be set. */
void key_array_seal(struct key_array *array);

/* The keys in this type if they were loaded in it, and otherwise as they are. */
const struct key_array *key_array_as(const struct key_array *array, enum key_type type);

/* How many events fall in none of so many cells. */
uint64_t key_array_misses(const struct key_array *array, uint32_t cells);

void key_array_free(struct key_array *array);
