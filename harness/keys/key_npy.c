/* NumPy's .npy, versions 1 to 3 (numpy.lib.format): a magic string, a version, a Python dict, then the elements.
 * The values are taken in the order in which they are stored. */
#include "key_foreign.h"
#include "key_reader.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES_MAX = 1 << 16 };

static const char magic[] = "\x93NUMPY";

#define BAD_HEADER(reader, problem)                                                                                    \
    FAIL(STATUS_USAGE, "%s: offset 0: %s; save the array again with numpy.save", (reader)->name, problem)

/* Where the value of a key of the dict starts; "" if there is none. */
static const char *value_of(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static enum status parse_type(const struct key_reader *reader, const char *header, struct encoding *encoding)
{
    const char *text = value_of(header, "descr");
    if (!*text)
        return BAD_HEADER(reader, "the header has no descr");
    size_t length = strcspn(text, "'\"");
    static const char kinds[] = {[KIND_UNSIGNED] = 'u', [KIND_SIGNED] = 'i', [KIND_FLOAT] = 'f'};
    for (enum key_type type = 0; length == 3 && strchr("<>|=", text[0]) && (int)type < KEY_TYPES; type++) {
        bool is_bool = text[1] == 'b' && type == KEY_U8;
        if ((is_bool || text[1] == kinds[key_kind(type)]) && (size_t)(text[2] - '0') == key_bytes(type) &&
            type != KEY_BF16) {
            *encoding = (struct encoding){is_bool ? ENCODED_AS_BOOL : ENCODED_AS_TYPE, type,
                                          text[0] == '>' && key_bytes(type) > 1};
            return STATUS_OK;
        }
    }
    return FAIL(STATUS_USAGE, "%s: offset 0: the array's type is '%.*s', not integers, or floats of up to 64 bits; %s",
                reader->name, (int)(length < 20 ? length : 20), text,
                *text == '['                       ? "save one of its fields"
                : text[1] == 'f'                   ? "save array.astype('float64')"
                : text[1] == 'V'                   ? "if it is bfloat16, save array.tofile('FILE.bf16')"
                : text[1] == 'M' || text[1] == 'm' ? "save times as array.astype('int64'), and give --range"
                : text[1] == 'c'                   ? "save array.real or abs(array)"
                                 : "labels become keys with numpy.unique(array, return_inverse=True)[1]");
}

static enum status parse_size(const struct key_reader *reader, const char *header, uint64_t *bytes)
{
    const char *at = value_of(header, "shape");
    struct array_shape *shape = &reader->columns->store->shape;
    if (*at++ != '(')
        return BAD_HEADER(reader, "the header has no shape");
    for (char *end; isdigit((unsigned char)*(at += strspn(at, " ,L"))); at = end) {
        uint64_t length = strtoull(at, &end, 10);
        if (__builtin_mul_overflow(*bytes, length, bytes) || shape->axes == AXES_MAX)
            return BAD_HEADER(reader, "the shape is impossibly large");
        if (length > 1)
            shape->lengths[shape->axes++] = length;
    }
    shape->fortran = *value_of(header, "fortran_order") == 'T' && shape->axes > 1;
    return *at == ')' ? STATUS_OK : BAD_HEADER(reader, "the shape is malformed");
}

static enum status read_header(const struct key_reader *reader, char *header, uint64_t *offset)
{
    unsigned char start[12] = {0};
    size_t got = fread(start, 1, 10, reader->file);
    TRY(key_foreign_by_content(reader->name, (const char *)start));
    if (memcmp(start, magic, strlen(magic)) != 0)
        return FAIL(STATUS_USAGE,
                    "%s: offset 0: this is %s, not a .npy file; save one array with numpy.save, or name "
                    "the format with --%s-format",
                    reader->name, got ? "something else" : "empty", key_reader_noun(reader));
    if (start[6] > 1)
        got += fread(start + 10, 1, 2, reader->file);
    if (got < (start[6] > 1 ? 12 : 10))
        return BAD_HEADER(reader, "the header is truncated");
    if (start[6] < 1 || start[6] > 3)
        return BAD_HEADER(reader, "only versions 1 to 3 of .npy are known");
    size_t length = start[8] | start[9] << 8 | (size_t)start[10] << 16 | (size_t)start[11] << 24;
    if (length >= HEADER_BYTES_MAX)
        return BAD_HEADER(reader, "the header is too long");
    if (fread(header, 1, length, reader->file) != length)
        return BAD_HEADER(reader, "the header is truncated");
    header[length] = '\0';
    *offset = got + length;
    return STATUS_OK;
}

enum status key_check_not_npy(const struct key_reader *reader, const char *start)
{
    if (strncmp(start, magic, strlen(magic)) != 0)
        return STATUS_OK;
    return FAIL(STATUS_USAGE,
                "%s: this is a .npy file, and reading it as %s would count its header; give --%s-format npy",
                reader->name, key_format_names[reader->format], key_reader_noun(reader));
}

enum status key_read_npy(const struct key_reader *reader)
{
    char header[HEADER_BYTES_MAX];
    struct encoding encoding;
    uint64_t offset, found;
    TRY(read_header(reader, header, &offset));
    TRY(parse_type(reader, header, &encoding));
    uint64_t promised = key_bytes(encoding.type);
    TRY(parse_size(reader, header, &promised));
    TRY(key_read_elements(reader, encoding, offset, &found));
    if (found != promised)
        return FAIL(STATUS_USAGE,
                    "%s: offset %" PRIu64 ": the header promises %" PRIu64 " bytes of %ss and %" PRIu64 " follow; %s",
                    reader->name, offset + (found < promised ? found : promised), promised, key_reader_noun(reader),
                    found,
                    found < promised ? "the file is truncated, so copy or save it again" : "save one array to a file");
    return STATUS_OK;
}
