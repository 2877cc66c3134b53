/* Which file of keys to read, and how. */
#pragma once

#include <stdbool.h>

enum key_format { KEYS_U8, KEYS_U16, KEYS_U32, KEYS_NPY, KEYS_TEXT, KEYS_CSV, KEYS_TSV, KEYS_BY_EXTENSION };
extern const char *const key_format_names[];

struct key_request {
    const char *path; /* "-" is standard input */
    enum key_format format;
    const char *column; /* of a table: a name, or a number from 1 */
    bool nonzero;       /* a non-zero element becomes key 0, and a zero becomes a miss */
    enum { HEADER_GUESSED, HEADER_YES, HEADER_NO } header;
    double counters; /* if not 0, keys outside 0..counters-1 are misses */
};
