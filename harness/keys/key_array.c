#include "key_array.h"

#include "harness/base/random.h"
#include "kernels/strategy.h"

#include <stdlib.h>
#include <string.h>

static uint64_t hash_words(const void *words, uint64_t count)
{
    uint64_t hash = count;
    for (uint64_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        hash += random_mix(i << 32, word);
    }
    return hash;
}

static void seal_integers(struct key_array *array)
{
    uint64_t hash = array->count;
    uint32_t largest = 0;
    for (uint64_t i = 0; i < array->count; i++) {
        int64_t value = key_array_integer(array, i);
        uint32_t key = value >= 0 && value < KEY_MISS ? (uint32_t)value : KEY_MISS;
        hash += random_mix(i << 32, key);
        largest = key > largest && key < COUNTERS_MAX ? key : largest;
    }
    array->hash = hash;
    array->counters = largest + 1;
}

void key_array_seal(struct key_array *array)
{
    if (array->type == KEY_F32) {
        double range[] = {array->range.low, array->range.high, array->range.float_edges};
        array->hash = random_mix(hash_words(array->typed_keys, array->count), hash_words(range, sizeof range / 4));
    } else {
        seal_integers(array);
    }
    if (array->weights)
        array->hash = random_mix(array->hash, hash_words(array->weights, array->count));
}

const struct key_array *key_array_as(const struct key_array *array, enum key_type type)
{
    for (const struct key_array *other = array; other; other = other->next)
        if (other->type == type)
            return other;
    return array;
}

uint64_t key_array_misses(const struct key_array *array, uint32_t counters)
{
    const float *floats = array->typed_keys, low = (float)array->range.low, high = (float)array->range.high;
    uint64_t hits = 0;
    for (uint64_t i = 0; i < array->count; i++)
        hits += array->type == KEY_F32 ? floats[i] >= low && floats[i] <= high
                                       : (uint64_t)key_array_integer(array, i) < counters;
    return array->count - hits;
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
    *array = (struct key_array){0};
}
