/* Unless their type is given, weights are u32 until one is a float, negative or too large. Then all become f32. */
#include "value_store.h"

#include <inttypes.h>

static void begin(struct value_store *store)
{
    enum weight_type wanted = store->request->weight_type;
    store->array->weight_type = wanted != WEIGHTS_NONE ? wanted : WEIGHTS_U32;
    store->takes_fractions = wanted != WEIGHTS_U32;
}

static enum status put_float(struct value_store *store, uint64_t index, struct value value)
{
    float rounded;
    TRY(value_store_round(store, value, &rounded));
    ((float *)store->array->weights)[index] = rounded;
    return STATUS_OK;
}

static enum status turn_to_floats(struct value_store *store)
{
    store->array->weight_type = WEIGHTS_F32;
    for (uint64_t i = 0; i < store->count; i++)
        TRY(put_float(store, i, (struct value){.integer = ((const uint32_t *)store->array->weights)[i]}));
    return STATUS_OK;
}

static enum status add(struct value_store *store, struct value value)
{
    struct key_array *array = store->array;
    if (store->count == store->capacity) {
        store->capacity = value_store_larger_capacity(store);
        TRY(value_store_resize(store, &array->weights, sizeof(uint32_t)));
    }
    if (array->weight_type == WEIGHTS_F32)
        return put_float(store, store->count++, value);
    double real = value_real(value);
    bool fits = real >= 0 && real <= UINT32_MAX && real == floor(real);
    if (store->takes_fractions && (value.is_real || !fits)) {
        TRY(turn_to_floats(store));
        return put_float(store, store->count++, value);
    }
    if (!fits)
        return FAIL(STATUS_USAGE, "the weight %s is not a whole number from 0 to 2^32 - 1; give --weights f32",
                    value_text(value).text);
    ((uint32_t *)array->weights)[store->count++] = (uint32_t)real;
    return STATUS_OK;
}

struct value_store weight_store(const struct key_request *request, struct key_array *array)
{
    return (struct value_store){"weight", "--weight-column", request->weight_column, begin,
                                add,      request,           .array = array};
}

void weight_store_finish(const struct value_store *store)
{
    struct key_array *array = store->array;
    bool floats = array->weight_type == WEIGHTS_F32;
    struct label held = element_type_name(store->source);
    if (!text_equal(held.text, floats ? "float32" : "uint32"))
        TEXT_JOIN(array->type_notes, " ", "The %s weights are taken as %s.", held.text, floats ? "f32" : "u32");
    uint64_t unbounded = 0;
    for (uint64_t i = 0; floats && i < store->count; i++)
        unbounded += !isfinite(((const float *)array->weights)[i]);
    if (unbounded)
        TEXT_JOIN(array->value_notes, " ",
                  "%" PRIu64 " of %" PRIu64 " weights are NaN or infinite, as their totals will be.", unbounded,
                  store->count);
    if (store->rounded)
        TEXT_JOIN(array->value_notes, " ", "%" PRIu64 " of %" PRIu64 " weights are rounded to f32.", store->rounded,
                  store->count);
}
