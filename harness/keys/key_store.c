#include "value_store.h"

#include "harness/base/memory.h"
#include "kernels/job.h"
#include "key_types.h"

#include <inttypes.h>
#include <sys/param.h>

static bool is_missing(const struct value_store *store, struct value value)
{
    return store->takes_missing && value_is_nan(value);
}

/* An infinity is one too. */
static bool is_fraction(struct value value)
{
    return value.kind == VALUE_REAL && (isinf(value.real) || value.real > floor(value.real));
}

static enum status not_whole(const struct value_store *store, struct value value)
{
    return FAIL(STATUS_USAGE, "'%s' is %s; to count floats in even bins, give %s", value_text(value).text,
                isfinite(value.real) ? "fractional" : "not an integer",
                store->request->types ? "--key-type f64, or none" : "--counters K or --range LOW,HIGH");
}

static enum status counter_number(const struct value_store *store, struct value value, int64_t *key)
{
    if (store->request->nonzero || is_missing(store, value)) {
        *key = store->request->nonzero && value_exact(value) != 0 ? 0 : -1;
        return STATUS_OK;
    }
    if (value_is_nan(value))
        return FAIL(STATUS_USAGE, "the key is NaN; give --counters K, which makes it a miss");
    if (is_fraction(value))
        return not_whole(store, value);
    *key =
        value.kind == VALUE_INTEGER ? value.integer : (int64_t)fmax(-0x1p62, fmin((double)value_exact(value), 0x1p62));
    if (store->request->counters || (*key >= 0 && *key < COUNTERS_MAX))
        return STATUS_OK;
    if (*key < 0)
        return FAIL(STATUS_USAGE,
                    "the key %s is negative; if it is padding, --counters K makes every key outside 0..K-1 a miss; "
                    "otherwise renumber the keys from 0, or count them in bins with --range LOW,HIGH",
                    value_text(value).text);
    return FAIL(STATUS_USAGE,
                "the key %s is past the limit of 2^30 counters (keys 0 to %u); if it is padding, --counters K makes "
                "it a miss; otherwise renumber the keys from 0, as numpy.unique(keys, return_inverse=True) does, or "
                "count them in bins with --range LOW,HIGH",
                value_text(value).text, COUNTERS_MAX - 1);
}

static enum status put_counter_number(struct value_store *store, const struct key_array *array, struct value value)
{
    int64_t key = 0, most = (int64_t)MIN(values_greatest_integer(array->type), INT64_MAX);
    TRY(counter_number(store, value, &key));
    if (key < element_least(array->type) || key > most) {
        int64_t counters = MAX(store->longest_side, store->request->nonzero);
        bool is_miss = counters && (key < 0 || key >= counters);
        if (!is_miss || (key_kind(array->type) == KIND_UNSIGNED && counters > most))
            return FAIL(STATUS_USAGE, "%s cannot hold the key %s%s; give a wider --key-type", element_name(array->type),
                        value_text(value).text, is_miss ? ", and has no value left for a miss" : "");
        key = -1; /* the largest value of an unsigned type */
    }
    store->saw_miss |= key < 0;
    values_store(array->typed_keys, key_bytes(array->type), store->count, (uint64_t)key);
    return STATUS_OK;
}

static enum status put_value(struct value_store *store, const struct key_array *array, struct value value)
{
    if (key_kind(array->type) != KIND_FLOAT && !value_fits(value, array->type))
        return is_fraction(value)
                   ? not_whole(store, value)
                   : FAIL(STATUS_USAGE, "%s cannot hold the %s; give %s --key-type, or none", element_name(array->type),
                          value_is_nan(value) ? "missing key" : text_f("key %s", value_text(value).text).text,
                          value_is_nan(value) ? "a float" : "a wider");
    return value_store_put(store, array->typed_keys, array->type, value);
}

/* Undecided keys wait as f64 from the first that is no i32, so that none is lost either way. */
static enum status widen_for(struct value_store *store, struct value value)
{
    struct key_array *array = store->array;
    enum key_type wider = value_store_wider_type(store, array->type, value);
    if (store->undecided && wider != KEY_I32)
        wider = KEY_F64;
    if (key_kind(wider) == KIND_FLOAT)
        store->plain_keys = 0;
    return value_store_widen(store, &array->typed_keys, &array->type, wider);
}

static enum status make_room(struct value_store *store, size_t more)
{
    if (store->count + more <= store->capacity)
        return STATUS_OK;
    store->capacity = value_store_larger_capacity(store) + more;
    for (struct key_array *array = store->array; array; array = array->next)
        TRY(value_store_resize(store, &array->typed_keys, array->type));
    return STATUS_OK;
}

static void take_note(struct value_store *store, struct value value)
{
    if (!store->saw_fraction && is_fraction(value)) {
        store->saw_fraction = true;
        store->first_fraction = value.real;
    }
    store->missing += is_missing(store, value);
}

__attribute__((noinline)) static enum status add_any(struct value_store *store, struct value value)
{
    TRY(make_room(store, 1));
    if (store->widens)
        TRY(widen_for(store, value));
    for (const struct key_array *array = store->array; array; array = array->next)
        TRY(key_type_is_binned(store->request, array->type) ? put_value(store, array, value)
                                                            : put_counter_number(store, array, value));
    take_note(store, value);
    store->count++;
    return STATUS_OK;
}

/* Most keys need no thought, and this halves the time that a large file takes. */
static enum status add(struct value_store *store, struct value value)
{
    if (value.kind != VALUE_INTEGER || (uint64_t)value.integer >= store->plain_keys || store->count == store->capacity)
        return add_any(store, value);
    values_store(store->array->typed_keys, key_bytes(store->array->type), store->count++, (uint64_t)value.integer);
    return STATUS_OK;
}

/* Values for bins, in the type that they are held in. */
static enum status add_elements(struct value_store *store, const void *elements, size_t count)
{
    const struct key_array *array = store->array;
    TRY(make_room(store, count));
    memcpy((char *)array->typed_keys + store->count * key_bytes(array->type), elements, count * key_bytes(array->type));
    for (size_t i = 0; key_kind(array->type) == KIND_FLOAT && i < count; i++)
        take_note(store, (struct value){VALUE_REAL, .real = element_real(array->type, elements, i)});
    store->count += count;
    return STATUS_OK;
}

static void begin(struct value_store *store)
{
    const struct key_request *request = store->request;
    bool floats = true, untyped = store->source.kind == ENCODED_AS_TEXT && !request->types;
    unsigned wanted = key_types_wanted(request, store->source);
    for (struct key_array *array = store->array; wanted; array = array->next) {
        array->type = (enum key_type)__builtin_ctz(wanted);
        floats &= key_kind(array->type) == KIND_FLOAT;
        wanted &= wanted - 1;
        array->next = wanted ? memory_zeroed(1, sizeof *array) : NULL;
    }
    store->undecided = untyped && request->counters && !request->nonzero && !key_request_has_bins(request);
    store->widens = store->undecided || (untyped && key_request_has_bins(request));
    store->takes_fractions = floats || store->widens || request->nonzero;
    store->takes_missing = !request->nonzero && (store->takes_fractions || request->counters);
    if (store->undecided)
        store->array->type = KEY_I32; /* for the padding */
    if (store->source.kind == ENCODED_AS_TYPE && store->source.type == store->array->type && !store->array->next &&
        !request->nonzero && key_type_is_binned(request, store->array->type))
        store->add_elements = add_elements;
    if (!floats && !request->nonzero && !store->array->next)
        store->plain_keys = MIN(values_greatest_integer(store->array->type), COUNTERS_MAX - 1) + 1;
}

struct value_store key_store(const struct key_request *request, struct key_array *array)
{
    return (struct value_store){STORE_KEYS, begin,          add,
                                request,    .array = array, .longest_side = key_types_longest_side(request)};
}

/* Undecided keys were all whole. A hit has the same bits as u32 and as i32, and a miss is one in both. */
static void settle_as_counter_numbers(struct value_store *store)
{
    struct key_array *array = store->array;
    bool negative = false;
    for (uint64_t i = 0; i < store->count; i++) {
        double key = element_real(array->type, array->typed_keys, i);
        uint32_t narrow = key >= 0 && key < KEY_MISS ? (uint32_t)key : KEY_MISS;
        negative |= key < 0;
        memcpy(array->keys + i, &narrow, sizeof narrow); /* over keys that have been read */
    }
    array->type = negative && store->request->own_type ? KEY_I32 : KEY_U32;
    store->rounded = 0;
    store->capacity = store->count;
    value_store_resize(store, &array->typed_keys, array->type); /* it only gives memory back */
}

void key_store_finish(struct value_store *store)
{
    const struct key_request *request = store->request;
    struct key_array *array = store->array;
    if (store->undecided && !store->saw_fraction)
        settle_as_counter_numbers(store);
    TEXT_SET(array->type_notes, "%s", key_types_note(store).text);
    if (store->undecided && store->saw_fraction)
        TEXT_JOIN(
            array->value_notes, " ",
            "The key %s is not whole, so the keys are floats, in bins over their own range; --range gives another.",
            text_shortest(store->first_fraction).text);
    if (store->missing)
        TEXT_JOIN(array->value_notes, " ", "%" PRIu64 " of %" PRIu64 " keys are missing or NaN, and so are misses.",
                  store->missing, store->count);
    if (store->rounded)
        TEXT_JOIN(array->value_notes, " ",
                  "%" PRIu64 " of %" PRIu64 " keys are rounded to %s, which can move one across the edge of a bin.",
                  store->rounded, store->count, array->next ? "a float type" : element_name(store->rounded_to));
    if (key_kind(array->type) == KIND_FLOAT && !store->saw_fraction && !request->types &&
        !key_request_has_bins(request))
        TEXT_JOIN(array->value_notes, " ", "These floats are all whole; if they are ids, give an integer --key-type.");
}
