/* Elements of a fixed size: raw files, and the body of a .npy. */
#include "harness/base/memory.h"
#include "key_foreign.h"
#include "key_reader.h"

#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

_Static_assert(BYTE_ORDER == LITTLE_ENDIAN, "a little-endian file is taken as it is, as the GPU takes it");

static void swap_bytes(unsigned char *block, size_t bytes, size_t width)
{
    for (size_t at = 0; at + width <= bytes; at += width)
        for (size_t low = at, high = at + width - 1; low < high; low++, high--) {
            unsigned char byte = block[low];
            block[low] = block[high];
            block[high] = byte;
        }
}

static struct value decode(enum key_type type, const void *elements, size_t i)
{
    if (key_kind(type) == KIND_FLOAT)
        return (struct value){VALUE_REAL, .real = element_real(type, elements, i)};
    int64_t integer = element_integer(type, elements, i);
    return (struct value){integer < 0 && key_kind(type) == KIND_UNSIGNED ? VALUE_LARGE : VALUE_INTEGER,
                          .integer = integer};
}

static enum key_type raw_type(enum key_format format)
{
    enum key_type type = 0;
    while (!text_equal(element_name(type), key_format_names[format]))
        type++;
    return type;
}

/* Naming the format overrules another signature, but only u8, which counts the bytes of any file, overrules NumPy's. */
static enum status check_is_raw(const struct key_reader *reader, const char *start)
{
    if (!reader->format_named)
        TRY(key_foreign_among_raw(reader->name, start));
    return reader->format_named && raw_type(reader->format) == KEY_U8 ? STATUS_OK : key_check_not_npy(reader, start);
}

static enum status add_block(const struct key_reader *reader, const void *elements, size_t count, uint64_t offset)
{
    struct value_store *store = reader->columns->store;
    enum key_type type = store->source.type;
    if (store->add_elements)
        return store->add_elements(store, elements, count);
    for (size_t i = 0; i < count; i++) {
        enum status status = store->add(store, decode(type, elements, i));
        if (status != STATUS_OK)
            return FAIL(status, "%s: offset %" PRIu64 ": %s", reader->name, offset + i * key_bytes(type),
                        failure_text());
    }
    return STATUS_OK;
}

enum status key_read_elements(const struct key_reader *reader, struct encoding encoding, uint64_t offset,
                              uint64_t *bytes)
{
    enum { BLOCK_BYTES = 1 << 16 };
    unsigned char *block = memory_zeroed(BLOCK_BYTES, 1); /* allocated, so that it may be read in any type */
    enum status status = STATUS_OK;
    value_store_begin(reader->columns->store, encoding);
    *bytes = 0;
    for (size_t got; status == STATUS_OK && (got = fread(block, 1, BLOCK_BYTES, reader->file)); *bytes += got) {
        if (offset + *bytes == 0)
            status = check_is_raw(reader, (const char *)block);
        if (encoding.big_endian)
            swap_bytes(block, got, key_bytes(encoding.type));
        if (status == STATUS_OK)
            status = add_block(reader, block, got / key_bytes(encoding.type), offset + *bytes);
    }
    free(block);
    TRY(status);
    return ferror(reader->file) ? FAIL(STATUS_USAGE, "cannot read %s: %s", reader->name, strerror(errno)) : STATUS_OK;
}

enum status key_read_raw(const struct key_reader *reader)
{
    enum key_type type = raw_type(reader->format);
    uint64_t bytes;
    TRY(key_read_elements(reader, (struct encoding){ENCODED_AS_TYPE, .type = type}, 0, &bytes));
    uint64_t left_over = bytes % key_bytes(type);
    if (left_over)
        return FAIL(STATUS_USAGE,
                    "%s: offset %" PRIu64 ": the length, %" PRIu64 " bytes, is not a multiple of %zu; the file "
                    "is truncated, or needs another --%s-format",
                    reader->name, bytes - left_over, bytes, key_bytes(type), key_reader_noun(reader));
    return STATUS_OK;
}
