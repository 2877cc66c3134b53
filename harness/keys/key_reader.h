/* The readers of the formats. */
#pragma once

#include "value_store.h"

enum { COLUMNS_MAX = DIMENSIONS_MAX + 1 }; /* and the weights */

/* Numbers that are wanted of a file, and where they go. */
struct wanted_column {
    const char *name; /* or a number from 1; NULL for all that the file holds */
    struct value_store *store;
};

struct key_reader {
    const char *name; /* for messages */
    FILE *file;
    enum key_format format;
    bool format_named; /* by an option, not by the extension */
    enum header header;
    struct wanted_column columns[COLUMNS_MAX]; /* only a table has more than one */
    size_t column_count;
};

/* What the file is read for: its first store. */
static inline const char *key_reader_noun(const struct key_reader *reader)
{
    return value_store_noun(reader->columns->store);
}

/* How many numbers stand in a line of a table that no column is chosen from. */
static inline size_t key_reader_width(const struct key_reader *reader)
{
    const struct value_store *store = reader->columns->store;
    return store->role == STORE_KEYS ? key_request_dimensions(store->request) : 1;
}

enum status key_read_raw(const struct key_reader *reader);
enum status key_read_npy(const struct key_reader *reader);
enum status key_read_text(const struct key_reader *reader);

/* Fails if a file that is being read in another format starts as a .npy does. */
enum status key_check_not_npy(const struct key_reader *reader, const char *start);

/* Reads elements to the end of the file, which is now at `offset`. *bytes is how many were left. */
enum status key_read_elements(const struct key_reader *reader, struct encoding encoding, uint64_t offset,
                              uint64_t *bytes);
