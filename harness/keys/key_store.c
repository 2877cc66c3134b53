#include "value_store.h"

#include "harness/base/memory.h"
#include "kernels/strategy.h"
#include "key_range.h"

#include <inttypes.h>
#include <sys/param.h>

enum { DEFAULT_BINS = 256 };

static const struct {
    const char *name;
    int64_t least, most;
} types[] = {
    [KEY_U32] = {"u32", 0, UINT32_MAX},        [KEY_U8] = {"u8", 0, UINT8_MAX},
    [KEY_U16] = {"u16", 0, UINT16_MAX},        [KEY_I32] = {"i32", INT32_MIN, INT32_MAX},
    [KEY_I64] = {"i64", INT64_MIN, INT64_MAX}, [KEY_F32] = {.name = "f32"},
};

/* The type in which a GPU would count the file's own bytes, or failing that the nearest one. */
static enum key_type own_type(struct element_type source, const struct key_request *request)
{
    bool is_signed = source.kind == ELEMENT_SIGNED;
    if (source.kind == ELEMENT_FLOAT && !request->nonzero)
        return KEY_F32;
    if (source.kind == ELEMENT_TEXT || source.bytes == 4)
        return is_signed ? KEY_I32 : KEY_U32;
    if (source.bytes == 8)
        return KEY_I64;
    if (is_signed && request->counters > 1u << (8 * source.bytes - 1)) /* read as unsigned, a negative key would hit */
        return KEY_I32;
    return source.bytes == 1 ? KEY_U8 : KEY_U16;
}

static void begin(struct value_store *store)
{
    const struct key_request *request = store->request;
    enum key_type own = key_request_has_range(request) ? KEY_F32 : own_type(store->source, request);
    unsigned wanted = request->types ? request->types : 1u << (request->own_type || own == KEY_F32 ? own : KEY_U32);
    store->takes_fractions = wanted == 1u << KEY_F32 || request->nonzero;
    store->takes_missing = !request->nonzero && (store->takes_fractions || request->counters);
    for (struct key_array *array = store->array; wanted; array = array->next) {
        array->type = (enum key_type)__builtin_ctz(wanted);
        wanted &= wanted - 1;
        array->next = wanted ? memory_zeroed(1, sizeof *array) : NULL;
    }
    if (!store->takes_fractions && !store->array->next)
        store->plain_keys = (uint64_t)MIN(types[store->array->type].most, COUNTERS_MAX - 1) + 1;
}

static bool is_missing(const struct value_store *store, struct value value)
{
    return store->takes_missing && value.is_real && isnan(value.real);
}

static enum status whole_key(const struct value_store *store, struct value value, int64_t *key)
{
    if (store->request->nonzero) {
        *key = value_real(value) != 0 ? 0 : -1;
        return STATUS_OK;
    }
    if (is_missing(store, value)) {
        *key = -1;
        return STATUS_OK;
    }
    if (value.is_real && isnan(value.real))
        return FAIL(STATUS_USAGE, "the key is NaN; give --counters K, which makes it a miss");
    if (value.is_real && (!isfinite(value.real) || value.real != floor(value.real)))
        return FAIL(STATUS_USAGE,
                    "'%s' is %s; to count floats in even bins, give --key-type f32 or --range LOW,HIGH, and --counters",
                    value_text(value).text, isfinite(value.real) ? "fractional" : "not an integer");
    *key = value.is_real ? (int64_t)fmax(-0x1p62, fmin(value.real, 0x1p62)) : value.integer;
    if (store->request->counters || (*key >= 0 && *key < COUNTERS_MAX))
        return STATUS_OK;
    if (*key < 0)
        return FAIL(STATUS_USAGE,
                    "the key %s is negative; if it is padding, --counters K makes every key outside 0..K-1 a miss; "
                    "otherwise renumber the keys from 0",
                    value_text(value).text);
    return FAIL(STATUS_USAGE,
                "the key %s is past the limit of 2^26 counters (keys 0 to %u); if it is padding, --counters K makes "
                "it a miss; otherwise renumber the keys from 0, as numpy.unique(keys, return_inverse=True) does",
                value_text(value).text, COUNTERS_MAX - 1);
}

static inline void set_integer(const struct key_array *array, uint64_t index, int64_t key)
{
    if (array->type == KEY_U8)
        ((uint8_t *)array->typed_keys)[index] = (uint8_t)key;
    else if (array->type == KEY_U16)
        ((uint16_t *)array->typed_keys)[index] = (uint16_t)key;
    else if (array->type == KEY_I64)
        ((int64_t *)array->typed_keys)[index] = key;
    else
        array->keys[index] = (uint32_t)key;
}

static enum status put_integer(struct value_store *store, const struct key_array *array, struct value value)
{
    int64_t key, most = types[array->type].most;
    TRY(whole_key(store, value, &key));
    store->saw_negative |= key < 0 && !is_missing(store, value);
    if (key < types[array->type].least || key > most) {
        int64_t counters = store->request->counters ? store->request->counters : store->request->nonzero;
        if (!counters || counters > most)
            return FAIL(STATUS_USAGE, "%s cannot hold the key %s%s; give a wider --key-type", types[array->type].name,
                        value_text(value).text,
                        counters && (key < 0 || key >= counters) ? ", and has no value left for a miss" : "");
        key = -1; /* the largest value of an unsigned type */
    }
    set_integer(array, store->count, key);
    return STATUS_OK;
}

static enum status put_float(struct value_store *store, const struct key_array *array, struct value value)
{
    store->saw_fraction |= value.is_real && !isnan(value.real) && value.real != floor(value.real);
    if (key_request_has_range(store->request) && value.is_real && isinf((float)value.real)) /* outside any range */
        value.real = (float)value.real;
    return value_store_round(store, value, (float *)array->typed_keys + store->count);
}

__attribute__((noinline)) static enum status add_any(struct value_store *store, struct value value)
{
    if (store->count == store->capacity) {
        store->capacity = value_store_larger_capacity(store);
        for (struct key_array *array = store->array; array; array = array->next)
            TRY(value_store_resize(store, &array->typed_keys, key_bytes(array->type)));
    }
    for (const struct key_array *array = store->array; array; array = array->next)
        TRY(array->type == KEY_F32 ? put_float(store, array, value) : put_integer(store, array, value));
    store->missing += is_missing(store, value);
    store->count++;
    return STATUS_OK;
}

/* Most keys need no thought, and this halves the time that a large file takes. */
static enum status add(struct value_store *store, struct value value)
{
    if (value.is_real || (uint64_t)value.integer >= store->plain_keys || store->count == store->capacity)
        return add_any(store, value);
    set_integer(store->array, store->count++, value.integer);
    return STATUS_OK;
}

struct value_store key_store(const struct key_request *request, struct key_array *array)
{
    return (struct value_store){"key", "--column", request->column, begin, add, request, .array = array};
}

static enum status find_range(const struct key_request *request, struct key_array *array, uint32_t bins)
{
    array->range = key_request_has_range(request) ? request->range : key_range_of(array);
    const char *obstacle = bins_obstacle(&array->range, KEY_F32, bins);
    if (obstacle)
        return FAIL(STATUS_USAGE, "%u bins from %.9g to %.9g: %s (--counters, --range)", bins, array->range.low,
                    array->range.high, obstacle);
    return STATUS_OK;
}

/* What was done to give the keys their type, if anything. */
static struct label type_note(const struct value_store *store)
{
    const struct key_request *request = store->request;
    struct element_type source = store->source;
    enum key_type type = store->array->type, own = own_type(source, request);
    struct label held = element_type_name(source);
    const char *name = types[type].name;
    if (source.kind == ELEMENT_TEXT)
        return request->own_type && !request->types && type != KEY_F32
                   ? text_f("Text has no type, so the keys are taken as %s; --key-type names the one that you hold.",
                            name)
                   : text_f("%s", "");
    if (store->array->next)
        return text_f("The file's %s keys are converted to each type beforehand, which is not timed.", held.text);
    if (request->nonzero)
        return text_f("Each %s element becomes a %s key or a miss beforehand, which is not timed.", held.text, name);
    if (type != own)
        return text_f("The file's %s keys are converted to %s beforehand, which is not timed; --key-type %s is "
                      "their own.",
                      held.text, name, types[own].name);
    if (key_bytes(type) != source.bytes || (source.big_endian && source.bytes > 1))
        return text_f("The GPU code has no %s, so the keys are converted to %s beforehand, which is not timed.",
                      held.text, name);
    if (source.kind != ELEMENT_FLOAT && source.kind != (types[type].least ? ELEMENT_SIGNED : ELEMENT_UNSIGNED))
        return text_f("The file's %s keys are read as %s, which needs no conversion.", held.text, name);
    return text_f("%s", "");
}

static void write_notes(const struct value_store *store)
{
    const struct key_request *request = store->request;
    struct key_array *array = store->array;
    TEXT_SET(array->type_notes, "%s", type_note(store).text);
    if (store->missing)
        TEXT_JOIN(array->value_notes, " ", "%" PRIu64 " of %" PRIu64 " keys are missing or NaN, and so are misses.",
                  store->missing, store->count);
    if (store->rounded)
        TEXT_JOIN(array->value_notes, " ",
                  "%" PRIu64 " of %" PRIu64 " keys are rounded to f32, which can move one across the edge of a bin.",
                  store->rounded, store->count);
    if (array->type == KEY_F32 && !request->counters)
        TEXT_JOIN(array->value_notes, " ", "Floats fall into %d bins unless --counters says otherwise.", DEFAULT_BINS);
    if (array->type == KEY_F32 && !store->saw_fraction && !request->types && !key_request_has_range(request))
        TEXT_JOIN(array->value_notes, " ", "These floats are all whole; if they are ids, give an integer --key-type.");
}

enum status key_store_finish(const struct value_store *store)
{
    const struct key_request *request = store->request;
    struct key_array *first = store->array;
    if (store->source.kind == ELEMENT_TEXT && request->own_type && !request->types && !request->nonzero &&
        store->saw_negative)
        first->type = KEY_I32; /* every hit has the same bits in both types, and every miss stays one */
    write_notes(store);
    for (struct key_array *array = first; array; array = array->next) {
        bool floats = array->type == KEY_F32;
        uint32_t counters = request->counters ? request->counters : floats ? DEFAULT_BINS : request->nonzero;
        array->count = store->count;
        array->weight_type = first->weight_type;
        array->weights = first->weights;
        if (floats)
            TRY(find_range(request, array, counters));
        for (uint64_t i = 0; !counters && i < array->count; i++)
            array->counters = MAX(array->counters, (uint32_t)key_array_integer(array, i) + 1);
        array->counters = counters ? counters : array->counters;
        key_array_seal(array);
    }
    return STATUS_OK;
}
