#include "key_array.h"

#include "harness/base/random.h"
#include "key_cells.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

void key_array_even_shape(uint32_t cells, uint32_t dimensions, uint32_t *shape)
{
    for (uint32_t i = 0; i < dimensions; i++) {
        uint32_t side = (uint32_t)(pow(cells, 1.0 / (dimensions - i)) + 1e-6);
        while (cells % side)
            side--;
        cells /= side;
        uint32_t at = i;
        for (; at && shape[at - 1] > side; at--)
            shape[at] = shape[at - 1];
        shape[at] = side;
    }
}

struct label key_array_shape_text(const struct key_array *array)
{
    struct label shape = {""};
    for (uint32_t i = 0; i < key_array_dimensions(array); i++)
        TEXT_JOIN(shape.text, " x ", "%u", array->shape[i]);
    return shape;
}

struct dimension key_array_dimension(const struct key_array *array, uint32_t cells, uint32_t which)
{
    uint32_t dimensions = key_array_dimensions(array), even[DIMENSIONS_MAX] = {0};
    key_array_even_shape(cells, dimensions, even);
    return (struct dimension){(const char *)array->typed_keys + which * key_bytes(array->type),
                              dimensions,
                              array->count * dimensions,
                              array->type,
                              (*array->shape && cells == array->counters ? array->shape : even)[which],
                              array->ranges[which]};
}

/* Stored runs name their cases by these hashes, so none of them may change. */
static uint64_t hash_bytes(const void *start, uint64_t bytes)
{
    uint32_t word;
    uint64_t hash = howmany(bytes, sizeof word), i = 0;
    for (; i < bytes / sizeof word; i++) {
        memcpy(&word, (const char *)start + i * sizeof word, sizeof word);
        hash += random_mix(i << 32, word);
    }
    word = 0;
    memcpy(&word, (const char *)start + i * sizeof word, bytes % sizeof word);
    return hash + (bytes % sizeof word ? random_mix(i << 32, word) : 0);
}

/* The same in every type that holds the keys. */
static uint64_t hash_counter_numbers(const struct key_array *array, uint64_t count)
{
    uint64_t hash = count;
    for (uint64_t i = 0; i < count; i++)
        hash += random_mix(i << 32, MIN((uint64_t)key_array_integer(array, i), KEY_MISS));
    return hash;
}

static uint64_t hash_bins(struct dimension of)
{
    const struct bin_range *range = &of.range;
    if (range->binning == BINS_GIVEN)
        return hash_bytes(range->edges, (of.counters + UINT64_C(1)) * edge_bytes(edge_type_of(range, of.type)));
    double span[] = {range->low, range->high, range->float_edges};
    uint64_t hash = hash_bytes(span, sizeof span);
    return range->exact_ends ? random_mix(random_mix(hash, range->first), range->last) : hash;
}

void key_array_seal(struct key_array *array)
{
    uint64_t values = array->count * key_array_dimensions(array);
    bool binned = key_array_has_bins(array);
    array->hash =
        binned ? hash_bytes(array->typed_keys, values * key_bytes(array->type)) : hash_counter_numbers(array, values);
    for (uint32_t i = 0; binned && i < key_array_dimensions(array); i++)
        array->hash = random_mix(array->hash, hash_bins(key_array_dimension(array, MAX(array->counters, 1), i)));
    if (array->dimensions > 1)
        array->hash = random_mix(array->hash, hash_bytes(array->shape, sizeof array->shape));
    if (array->weights)
        array->hash =
            random_mix(array->hash, hash_bytes(array->weights, array->count * weight_bytes(array->weight_type)));
}

const struct key_array *key_array_as(const struct key_array *array, enum key_type type)
{
    for (const struct key_array *other = array; other; other = other->next)
        if (other->type == type)
            return other;
    return array;
}

uint64_t key_array_misses(const struct key_array *array, uint32_t cells)
{
    struct key_cells grid = key_cells_of(array, cells);
    uint64_t misses = 0;
    for (uint64_t event = 0; event < array->count; event++)
        misses += key_cell(&grid, event) == KEY_MISS;
    key_cells_free(&grid);
    return misses;
}

void key_array_free(struct key_array *array)
{
    for (struct key_array *other = array->next, *next; other; other = next) {
        next = other->next;
        free(other->typed_keys);
        free(other);
    }
    free(array->typed_keys);
    free(array->weights);
    free((void *)array->range.edges);
    *array = (struct key_array){0};
}
