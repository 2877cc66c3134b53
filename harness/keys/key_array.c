#include "key_array.h"

#include "harness/base/random.h"

void key_array_seal(struct key_array *array)
{
    uint64_t hash = array->count;
    uint32_t largest = 0;
    for (uint64_t i = 0; i < array->count; i++) {
        hash += random_mix(i << 32, array->keys[i]);
        largest = array->keys[i] > largest ? array->keys[i] : largest;
    }
    array->hash = hash;
    array->counters = largest + 1;
}
