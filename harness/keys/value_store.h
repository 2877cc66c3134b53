/* Where a reader puts the numbers of a file or a column: among the keys, their weights or the edges of their bins. */
#pragma once

#include "harness/base/status.h"
#include "harness/base/text.h"
#include "key_array.h"
#include "key_request.h"

/* How a file spells its numbers. */
struct encoding {
    enum { ENCODED_AS_TEXT, ENCODED_AS_BOOL, ENCODED_AS_TYPE } kind;
    enum key_type type; /* unless it is text */
    bool big_endian;
};

enum { AXES_MAX = 64 }; /* as in NumPy */

/* Of a .npy, without its axes of length 1. */
struct array_shape {
    uint64_t lengths[AXES_MAX];
    unsigned axes;
    bool fortran; /* the elements come column by column, which is not the same as row by row */
};

struct value {
    enum { VALUE_INTEGER, VALUE_LARGE, VALUE_REAL } kind;
    union {
        int64_t integer;
        uint64_t large; /* from 2^63 up */
        double real;
    };
};

enum store_role { STORE_KEYS, STORE_WEIGHTS, STORE_EDGES };

struct value_store {
    enum store_role role;
    void (*begin)(struct value_store *store);
    /* If this fails, the reader puts the place in front of the failure text. */
    enum status (*add)(struct value_store *store, struct value value);
    const struct key_request *request;
    struct key_array *array;

    /* Set by the reader. */
    struct encoding source;
    struct array_shape shape;

    /* Set by `begin`. */
    /* Unless it is NULL, it takes the file's elements as they are, in place of `add`. */
    enum status (*add_elements)(struct value_store *store, const void *elements, size_t count);
    bool takes_fractions;
    bool takes_missing;    /* there are misses, and a missing value is one */
    bool undecided;        /* the keys are numbers of counters, unless a fraction turns up */
    bool widens;           /* the type grows as the values need */
    uint64_t plain_keys;   /* an integer from 0 up to this, exclusive, is stored as it is */
    enum key_type held;    /* the type of the weights or edges so far */
    uint32_t longest_side; /* the most counters that a dimension of the keys has, if that is known */

    bool saw_negative, saw_fraction, saw_miss;
    double first_fraction;
    uint64_t count, capacity, rounded, missing;
    enum key_type rounded_to;
};

/* The keys. No integer changes its counter when it changes its type: it is kept, stays a miss, or is refused. */
struct value_store key_store(const struct key_request *request, struct key_array *array);
void key_store_finish(struct value_store *store);

struct value_store weight_store(const struct key_request *request, struct key_array *array);
void weight_store_finish(const struct value_store *store);

/* The edges go to the array's range. */
struct value_store edge_store(const struct key_request *request, struct key_array *array);
enum status edge_store_finish(const struct value_store *store);

/* A reader calls this before its first `add`. */
static inline void value_store_begin(struct value_store *store, struct encoding source)
{
    store->source = source;
    store->begin(store);
}

/* For messages: "key", "weight" or "edge", and the option that chooses their column. */
const char *value_store_noun(const struct value_store *store);
const char *value_store_column_flag(const struct value_store *store);

/* As NumPy names it, or "text". */
struct label encoding_name(struct encoding encoding);

static inline bool encoding_is_float(struct encoding encoding)
{
    return encoding.kind == ENCODED_AS_TYPE && key_kind(encoding.type) == KIND_FLOAT;
}

/* For the stores. */
static inline long double value_exact(struct value value)
{
    return value.kind == VALUE_REAL    ? (long double)value.real
           : value.kind == VALUE_LARGE ? (long double)value.large
                                       : (long double)value.integer;
}

static inline bool value_is_nan(struct value value)
{
    return value.kind == VALUE_REAL && isnan(value.real);
}

/* Whether it is a whole number that this integer type holds. */
bool value_fits(struct value value, enum key_type type);
struct label value_text(struct value value);

uint64_t value_store_larger_capacity(const struct value_store *store);
enum status value_store_resize(const struct value_store *store, void **values, enum key_type type);

/* The first of `type`, i64, u64 and f64 that holds both the value and those before it. A real needs a float type. */
enum key_type value_store_wider_type(struct value_store *store, enum key_type type, struct value value);

/* Converts the values so far to a type that is no narrower. */
enum status value_store_widen(struct value_store *store, void **values, enum key_type *type, enum key_type wider);

/* Stores the value at `count`, and counts it in `rounded` if it changes. An integer type must hold it. Fails if a float
 * would overflow. */
enum status value_store_put(struct value_store *store, void *values, enum key_type type, struct value value);
