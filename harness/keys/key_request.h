/* Which files of keys, weights and edges to read, and how. */
#pragma once

#include "kernels/input/events.h"

/* The raw formats come first, each under the name of its key type. */
enum key_format { KEYS_BY_EXTENSION = -1, KEYS_NPY = KEY_TYPES, KEYS_TEXT, KEYS_CSV, KEYS_TSV };
extern const char *const key_format_names[];

enum header { HEADER_GUESSED, HEADER_YES, HEADER_NO };

/* What even bins are to span. An end that was written as an integer is exact, and any other is a double. */
struct key_span {
    long double low, high;
    bool whole_low, whole_high;
};

struct key_request {
    const char *path; /* "-" is standard input */
    enum key_format format;
    const char *column; /* of a table: a name, or a number from 1. With dimensions, one for each, between commas. */
    enum header header;
    bool nonzero;      /* a non-zero element becomes key 0, and a zero becomes a miss */
    uint32_t counters; /* if not 0, keys outside 0..counters-1 are misses */

    union { /* Unless it is empty, the keys fall into even bins. An empty one of a later dimension is like the first. */
        struct key_span range;
        struct key_span ranges[DIMENSIONS_MAX];
    };
    const char *edge_path; /* of uneven edges, in place of a range */
    enum key_format edge_format;
    bool only_floats_in_bins; /* integer types name their counters in spite of a range, as in a stored run */

    uint32_t dimensions; /* values for each event; 0 is one */
    uint64_t rows;       /* that the events must divide into; 0 is one */

    /* A bit for each key_type to load them in. With none, values that fall into bins keep their type, and other
     * integers are u32 or the file's own type. */
    unsigned types;
    bool own_type;

    const char *weight_path, *weight_column; /* a column without a path is in the table of keys */
    enum key_format weight_format;
    enum weight_type weight_type; /* WEIGHTS_NONE: whichever holds them */
};

static inline bool key_request_has_range(const struct key_request *request)
{
    return request->range.low < request->range.high;
}

static inline bool key_request_has_bins(const struct key_request *request)
{
    return key_request_has_range(request) || request->edge_path;
}

static inline uint32_t key_request_dimensions(const struct key_request *request)
{
    return request->dimensions ? request->dimensions : 1;
}
