#include "value_store.h"

#include <inttypes.h>
#include <stdlib.h>

const char *value_store_noun(const struct value_store *store)
{
    static const char *const nouns[] = {[STORE_KEYS] = "key", [STORE_WEIGHTS] = "weight", [STORE_EDGES] = "edge"};
    return nouns[store->role];
}

const char *value_store_column_flag(const struct value_store *store)
{
    return store->role == STORE_KEYS ? "--column" : "--weight-column";
}

struct label encoding_name(struct encoding encoding)
{
    static const char *const kinds[] = {[KIND_UNSIGNED] = "uint", [KIND_SIGNED] = "int", [KIND_FLOAT] = "float"};
    if (encoding.kind != ENCODED_AS_TYPE)
        return text_f("%s", encoding.kind == ENCODED_AS_TEXT ? "text" : "bool");
    return text_f("%s%s%s%zu", encoding.big_endian ? "big-endian " : "", encoding.type == KEY_BF16 ? "b" : "",
                  kinds[key_kind(encoding.type)], 8 * key_bytes(encoding.type));
}

bool value_fits(struct value value, enum key_type type)
{
    long double exact = value_exact(value);
    return exact >= element_least(type) && exact <= values_greatest_integer(type) &&
           (value.kind != VALUE_REAL || value.real == floor(value.real));
}

struct label value_text(struct value value)
{
    return value.kind == VALUE_REAL ? text_shortest(value.real) : text_f("%.0Lf", value_exact(value));
}

uint64_t value_store_larger_capacity(const struct value_store *store)
{
    return store->capacity + store->capacity / 2 + 4096;
}

enum status value_store_resize(const struct value_store *store, void **values, enum key_type type)
{
    void *resized = reallocarray(*values, store->capacity, key_bytes(type));
    if (!resized)
        return FAIL(STATUS_MACHINE, "there is no memory for more %ss", value_store_noun(store));
    *values = resized;
    return STATUS_OK;
}

enum key_type value_store_wider_type(struct value_store *store, enum key_type type, struct value value)
{
    if (key_kind(type) == KIND_FLOAT)
        return type;
    if (value.kind == VALUE_REAL)
        return KEY_F64;
    store->saw_negative |= value.kind == VALUE_INTEGER && value.integer < 0;
    if (value_fits(value, type))
        return type;
    if (value.kind == VALUE_LARGE)
        return store->saw_negative ? KEY_F64 : KEY_U64;
    return type == KEY_U64 ? KEY_F64 : KEY_I64;
}

/* Returns what was stored. */
static long double set_counting_rounded(struct value_store *store, void *values, enum key_type type, uint64_t i,
                                        long double exact)
{
    element_set(type, values, i, exact);
    long double stored = element_get(type, values, i);
    if (stored != exact && !isnan(exact)) {
        store->rounded++;
        store->rounded_to = type;
    }
    return stored;
}

enum status value_store_widen(struct value_store *store, void **values, enum key_type *type, enum key_type wider)
{
    if (wider == *type)
        return STATUS_OK;
    TRY(value_store_resize(store, values, wider));
    for (uint64_t i = store->count; i--;) /* from the end, so that none is overwritten before it is read */
        set_counting_rounded(store, *values, wider, i, element_get(*type, *values, i));
    *type = wider;
    return STATUS_OK;
}

enum status value_store_put(struct value_store *store, void *values, enum key_type type, struct value value)
{
    long double exact = value_exact(value), stored = set_counting_rounded(store, values, type, store->count, exact);
    bool is_miss_anyway = store->role == STORE_KEYS && key_request_has_range(store->request) &&
                          (exact < store->request->range.low || exact > store->request->range.high);
    if (stored != exact && isinf(stored) && !is_miss_anyway)
        return FAIL(STATUS_USAGE, "the %s %s is past the largest %s; give %s f64, or scale the values down",
                    value_store_noun(store), value_text(value).text, element_name(type),
                    store->role == STORE_KEYS ? "--key-type" : "--weights");
    return STATUS_OK;
}
