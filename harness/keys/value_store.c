#include "value_store.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

struct label element_type_name(struct element_type type)
{
    static const char *const kinds[] = {"text", "bool", "uint", "int", "float"};
    if (type.kind <= ELEMENT_BOOL)
        return text_f("%s", kinds[type.kind]);
    return text_f("%s%s%u", type.big_endian && type.bytes > 1 ? "big-endian " : "", kinds[type.kind], 8 * type.bytes);
}

struct label value_text(struct value value)
{
    return value.is_real ? text_f("%.15g", value.real) : text_f("%" PRId64, value.integer);
}

uint64_t value_store_larger_capacity(const struct value_store *store)
{
    return store->capacity + store->capacity / 2 + 4096;
}

enum status value_store_resize(const struct value_store *store, void **values, size_t bytes_each)
{
    void *larger = reallocarray(*values, store->capacity, bytes_each);
    if (!larger)
        return FAIL(STATUS_MACHINE, "there is no memory for more %ss", store->noun);
    *values = larger;
    return STATUS_OK;
}

enum status value_store_round(struct value_store *store, struct value value, float *rounded)
{
    double real = value_real(value);
    *rounded = (float)real;
    if (isinf(*rounded) && !isinf(real))
        return FAIL(STATUS_USAGE, "the %s %s is past %g, the largest f32; scale the values down", store->noun,
                    value_text(value).text, FLT_MAX);
    store->rounded += value.is_real ? *rounded != real && !isnan(real) : (long double)*rounded != value.integer;
    return STATUS_OK;
}
