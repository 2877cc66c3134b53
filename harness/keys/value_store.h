/* Where a reader puts the numbers of a file or a column: among the keys, or among their weights. */
#pragma once

#include "harness/base/status.h"
#include "harness/base/text.h"
#include "key_array.h"
#include "key_request.h"

struct element_type {
    enum { ELEMENT_TEXT, ELEMENT_BOOL, ELEMENT_UNSIGNED, ELEMENT_SIGNED, ELEMENT_FLOAT } kind;
    unsigned bytes;
    bool big_endian;
};

struct value {
    bool is_real;
    union {
        int64_t integer;
        double real;
    };
};

struct value_store {
    const char *noun, *column_flag; /* for messages */
    const char *column;
    void (*begin)(struct value_store *store);
    /* If this fails, the reader puts the place in front of the failure text. */
    enum status (*add)(struct value_store *store, struct value value);
    const struct key_request *request;
    struct key_array *array;

    struct element_type source;
    struct label fortran_shape; /* set by the reader, if the elements come column by column */
    bool takes_fractions;       /* set by `begin` */
    bool takes_missing;         /* likewise: there are misses, and a missing value is one */
    uint64_t plain_keys;        /* an integer from 0 up to this, exclusive, is stored as it is */
    bool saw_negative, saw_fraction;
    uint64_t count, capacity, rounded, missing;
};

/* The keys. No value changes its counter when it changes its type: it is kept, stays a miss, or is refused. */
struct value_store key_store(const struct key_request *request, struct key_array *array);
enum status key_store_finish(const struct value_store *store);

struct value_store weight_store(const struct key_request *request, struct key_array *array);
void weight_store_finish(const struct value_store *store);

/* A reader calls this before its first `add`. */
static inline void value_store_begin(struct value_store *store, struct element_type source)
{
    store->source = source;
    store->begin(store);
}

/* As NumPy names it, or "text". */
struct label element_type_name(struct element_type type);

/* For the stores. */
static inline double value_real(struct value value)
{
    return value.is_real ? value.real : (double)value.integer;
}
struct label value_text(struct value value);
uint64_t value_store_larger_capacity(const struct value_store *store);
enum status value_store_resize(const struct value_store *store, void **values, size_t bytes_each);

/* Counts the value in `rounded` if f32 does not hold it. Fails if it would overflow. */
enum status value_store_round(struct value_store *store, struct value value, float *rounded);
