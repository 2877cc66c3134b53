/* Unless their type is given, a file's floats keep their precision, and other weights are u32 until one needs more. */
#include "value_store.h"

#include <inttypes.h>

static void begin(struct value_store *store)
{
    enum weight_type wanted = store->request->weight_type;
    store->widens = wanted == WEIGHTS_NONE;
    store->held = !store->widens                      ? element_of_weights(wanted)
                  : !encoding_is_float(store->source) ? KEY_U32
                  : store->source.type == KEY_F64     ? KEY_F64
                                                      : KEY_F32;
    store->takes_fractions = store->widens || key_kind(store->held) == KIND_FLOAT;
}

static enum status add(struct value_store *store, struct value value)
{
    void **weights = &store->array->weights;
    if (store->count == store->capacity) {
        store->capacity = value_store_larger_capacity(store);
        TRY(value_store_resize(store, weights, store->held));
    }
    if (store->widens) {
        enum key_type wider = value_store_wider_type(store, store->held, value);
        TRY(value_store_widen(store, weights, &store->held, wider == KEY_U64 ? KEY_F64 : wider));
    }
    if (key_kind(store->held) != KIND_FLOAT && !value_fits(value, store->held))
        return FAIL(STATUS_USAGE,
                    "the weight %s is not a whole number from %" PRId64 " to %" PRIu64 "; give --weights %s",
                    value_text(value).text, element_least(store->held), values_greatest_integer(store->held),
                    value_fits(value, KEY_I64) ? "i64" : "f64");
    TRY(value_store_put(store, *weights, store->held, value));
    store->count++;
    return STATUS_OK;
}

struct value_store weight_store(const struct key_request *request, struct key_array *array)
{
    return (struct value_store){STORE_WEIGHTS, begin, add, request, .array = array};
}

void weight_store_finish(const struct value_store *store)
{
    struct key_array *array = store->array;
    const char *name = element_name(store->held);
    array->weight_type = WEIGHTS_NONE + 1;
    while (element_of_weights(array->weight_type) != store->held)
        array->weight_type++;
    if (store->source.kind != ENCODED_AS_TYPE || store->source.type != store->held || store->source.big_endian)
        TEXT_JOIN(array->type_notes, " ", "The %s weights are taken as %s.", encoding_name(store->source).text, name);

    uint64_t unbounded = 0;
    long double magnitude = 0;
    for (uint64_t i = 0; i < store->count; i++) {
        double weight = element_real(store->held, array->weights, i);
        unbounded += !isfinite(weight);
        magnitude += isfinite(weight) ? fabs(weight) : 0;
    }
    if (unbounded)
        TEXT_JOIN(array->value_notes, " ",
                  "%" PRIu64 " of %" PRIu64 " weights are NaN or infinite, as their totals will be.", unbounded,
                  store->count);
    if (store->rounded)
        TEXT_JOIN(array->value_notes, " ", "%" PRIu64 " of %" PRIu64 " weights are rounded to %s.", store->rounded,
                  store->count, name);
    if (key_kind(store->held) == KIND_SIGNED && magnitude > values_greatest_integer(store->held))
        TEXT_JOIN(array->value_notes, " ", "A total of these %s weights could wrap; --weights f64 would round it.",
                  name);
}
