/* What the readers of the formats share. */
#pragma once

#include "harness/base/status.h"
#include "kernels/strategy.h"
#include "key_array.h"
#include "key_request.h"

#include <stdio.h>

struct key_reader {
    const struct key_request *request;
    const char *name; /* for messages */
    FILE *file;
    struct key_array *array;
    uint64_t capacity;
};

/* Appends a value. On failure the caller puts the place in front of the failure text. */
enum status key_reader_add(struct key_reader *reader, uint64_t magnitude, bool negative);

struct element_type {
    unsigned bytes;
    bool is_signed, big_endian;
};

/* Reads elements to the end of the file, which is now at `offset`. *bytes is how many were left. */
enum status key_read_elements(struct key_reader *reader, struct element_type type, uint64_t offset, uint64_t *bytes);
