/* The readers of the formats. */
#pragma once

#include "value_store.h"

enum { STORES_MAX = 2 };

struct key_reader {
    const char *name; /* for messages */
    FILE *file;
    enum key_format format;
    struct value_store *stores; /* only a table can fill more than one */
    size_t store_count;
    bool format_named; /* by an option, not by the extension */
};

enum status key_read_raw(const struct key_reader *reader);
enum status key_read_npy(const struct key_reader *reader);
enum status key_read_text(const struct key_reader *reader);

/* Fails if a file that is being read in another format starts as a .npy does. */
enum status key_check_not_npy(const struct key_reader *reader, const char *start);

/* Reads elements to the end of the file, which is now at `offset`. *bytes is how many were left. */
enum status key_read_elements(const struct key_reader *reader, struct element_type type, uint64_t offset,
                              uint64_t *bytes);
