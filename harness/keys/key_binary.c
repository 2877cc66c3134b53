/* Elements of a fixed size: raw files, and the body of a .npy. */
#include "key_foreign.h"
#include "key_reader.h"

#include <endian.h>
#include <errno.h>
#include <inttypes.h>

static double half_to_double(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 1023);
    double magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                      : ldexp(fraction, -24);
    return bits >> 15 ? -magnitude : magnitude;
}

/* Eight bytes from `element` on must be readable. */
static struct value decode(const unsigned char *element, struct element_type type)
{
    uint64_t bits = 0, sign = (uint64_t)1 << (8 * type.bytes - 1);
    memcpy(&bits, element, sizeof bits);
    bits = type.big_endian ? be64toh(bits) >> (64 - 8 * type.bytes) : le64toh(bits) & (2 * sign - 1);
    if (type.kind == ELEMENT_SIGNED)
        return (struct value){.integer = (int64_t)((bits ^ sign) - sign)};
    if (type.kind != ELEMENT_FLOAT)
        return bits > INT64_MAX ? (struct value){true, .real = (double)bits} : (struct value){.integer = (int64_t)bits};
    union {
        uint32_t bits;
        float real;
    } single = {(uint32_t)bits};
    union {
        uint64_t bits;
        double real;
    } twice = {bits};
    return (struct value){true, .real = type.bytes == 2   ? half_to_double(bits)
                                        : type.bytes == 4 ? single.real
                                                          : twice.real};
}

/* Naming the format overrules another signature, but only u8, which counts the bytes of any file, overrules NumPy's. */
static enum status check_is_raw(const struct key_reader *reader, const char *start)
{
    if (!reader->format_named)
        TRY(key_foreign_among_raw(reader->name, start));
    return reader->format_named && reader->format == KEYS_U8 ? STATUS_OK : key_check_not_npy(reader, start);
}

enum status key_read_elements(const struct key_reader *reader, struct element_type type, uint64_t offset,
                              uint64_t *bytes)
{
    enum { BLOCK_BYTES = 1 << 16 };
    unsigned char block[BLOCK_BYTES + sizeof(uint64_t)] = {0};
    struct value_store *store = reader->stores;
    value_store_begin(store, type);
    *bytes = 0;
    for (size_t got; (got = fread(block, 1, BLOCK_BYTES, reader->file)); *bytes += got) {
        if (offset + *bytes == 0)
            TRY(check_is_raw(reader, (const char *)block));
        for (size_t at = 0; at + type.bytes <= got; at += type.bytes) {
            enum status status = store->add(store, decode(block + at, type));
            if (status != STATUS_OK)
                return FAIL(status, "%s: offset %" PRIu64 ": %s", reader->name, offset + *bytes + at, failure_text());
        }
    }
    return ferror(reader->file) ? FAIL(STATUS_USAGE, "cannot read %s: %s", reader->name, strerror(errno)) : STATUS_OK;
}

enum status key_read_raw(const struct key_reader *reader)
{
    static const struct element_type types[] = {
        [KEYS_U8] = {ELEMENT_UNSIGNED, .bytes = 1},  [KEYS_U16] = {ELEMENT_UNSIGNED, .bytes = 2},
        [KEYS_U32] = {ELEMENT_UNSIGNED, .bytes = 4}, [KEYS_U64] = {ELEMENT_UNSIGNED, .bytes = 8},
        [KEYS_I8] = {ELEMENT_SIGNED, .bytes = 1},    [KEYS_I16] = {ELEMENT_SIGNED, .bytes = 2},
        [KEYS_I32] = {ELEMENT_SIGNED, .bytes = 4},   [KEYS_I64] = {ELEMENT_SIGNED, .bytes = 8},
        [KEYS_F32] = {ELEMENT_FLOAT, .bytes = 4},    [KEYS_F64] = {ELEMENT_FLOAT, .bytes = 8},
    };
    uint64_t bytes;
    unsigned width = types[reader->format].bytes;
    TRY(key_read_elements(reader, types[reader->format], 0, &bytes));
    uint64_t left_over = bytes & (width - 1);
    if (left_over)
        return FAIL(STATUS_USAGE,
                    "%s: offset %" PRIu64 ": the length, %" PRIu64 " bytes, is not a multiple of %u; the file "
                    "is truncated, or needs another --%s-format",
                    reader->name, bytes - left_over, bytes, width, reader->stores->noun);
    return STATUS_OK;
}
