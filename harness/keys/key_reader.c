#include "key_reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum status key_reader_add(struct key_reader *reader, uint64_t magnitude, bool negative)
{
    struct key_array *array = reader->array;
    if (reader->request->nonzero)
        magnitude = magnitude ? 0 : KEY_MISS;
    else if (negative && magnitude)
        return FAIL(STATUS_USAGE, "the key -%" PRIu64 " is negative; renumber the keys from 0", magnitude);
    else if (magnitude >= COUNTERS_MAX)
        return FAIL(STATUS_USAGE,
                    "the key %" PRIu64 "%s is past the limit of 2^26 counters (keys 0 to %u); renumber the "
                    "keys from 0, as numpy.unique(keys, return_inverse=True) does",
                    magnitude, magnitude == UINT64_MAX ? " or more" : "", COUNTERS_MAX - 1);
    if (array->count == reader->capacity) {
        uint64_t capacity = reader->capacity + reader->capacity / 2 + 4096;
        uint32_t *keys = reallocarray(array->keys, capacity, sizeof *keys);
        if (!keys)
            return FAIL(STATUS_MACHINE, "there is no memory for more keys");
        array->keys = keys;
        reader->capacity = capacity;
    }
    array->keys[array->count++] = (uint32_t)magnitude;
    return STATUS_OK;
}

enum status key_read_elements(struct key_reader *reader, struct element_type type, uint64_t offset, uint64_t *bytes)
{
    unsigned char block[1 << 16];
    uint64_t sign = (uint64_t)1 << (8 * type.bytes - 1);
    *bytes = 0;
    for (size_t got; (got = fread(block, 1, sizeof block, reader->file)); *bytes += got)
        for (size_t at = 0; at + type.bytes <= got; at += type.bytes) {
            uint64_t value = 0;
            for (unsigned i = 0; i < type.bytes; i++)
                value = value << 8 | block[at + (type.big_endian ? i : type.bytes - 1 - i)];
            bool negative = type.is_signed && value & sign;
            enum status status = key_reader_add(reader, negative ? 2 * sign - value : value, negative);
            if (status != STATUS_OK)
                return FAIL(status, "%s: offset %" PRIu64 ": %s", reader->name, offset + *bytes + at, failure_text());
        }
    return ferror(reader->file) ? FAIL(STATUS_USAGE, "cannot read %s: %s", reader->name, strerror(errno)) : STATUS_OK;
}
