/* Which files of keys and weights to read, and how. */
#pragma once

#include "kernels/input/edges.h"

enum key_format {
    KEYS_BY_EXTENSION = -1,
    KEYS_U8,
    KEYS_U16,
    KEYS_U32,
    KEYS_U64,
    KEYS_I8,
    KEYS_I16,
    KEYS_I32,
    KEYS_I64,
    KEYS_F32,
    KEYS_F64,
    KEYS_NPY,
    KEYS_TEXT,
    KEYS_CSV,
    KEYS_TSV
};
extern const char *const key_format_names[];

enum header { HEADER_GUESSED, HEADER_YES, HEADER_NO };

struct key_request {
    const char *path; /* "-" is standard input */
    enum key_format format;
    const char *column; /* of a table: a name, or a number from 1 */
    enum header header;
    bool nonzero;           /* a non-zero element becomes key 0, and a zero becomes a miss */
    uint32_t counters;      /* if not 0, keys outside 0..counters-1 are misses */
    struct bin_range range; /* unless it is empty, it makes the keys floats */

    const char *edge_path; /* of uneven edges, in place of a range */
    enum key_format edge_format;

    uint32_t dimensions; /* values for each event; 0 is one */
    uint64_t rows;       /* that the events must divide into; 0 is one */

    /* A bit for each key_type to load them in. With none, floats are f32, and integers u32 or the file's own type. */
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
