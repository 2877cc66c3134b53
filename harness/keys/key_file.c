#include "key_file.h"

#include "harness/base/text.h"
#include "key_npy.h"
#include "key_text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

const char *const key_format_names[] = {"u8", "u16", "u32", "npy", "text", "csv", "tsv", NULL};

static enum status read_raw(struct key_reader *reader, enum key_format format)
{
    uint64_t bytes;
    unsigned width = 1u << format;
    TRY(key_read_elements(reader, (struct element_type){.bytes = width}, 0, &bytes));
    uint64_t left_over = bytes & (width - 1);
    if (left_over)
        return FAIL(STATUS_USAGE,
                    "%s: offset %" PRIu64 ": the length, %" PRIu64 " bytes, is not a multiple of %u; the file "
                    "is truncated, or needs another --key-format",
                    reader->name, bytes - left_over, bytes, width);
    return STATUS_OK;
}

static enum status choose_format(const struct key_request *request, enum key_format *format)
{
    const char *dot = strrchr(basename(request->path), '.'), *extension = dot ? dot + 1 : "";
    *format = request->format;
    if (*format != KEYS_BY_EXTENSION)
        return STATUS_OK;
    *format = KEYS_TEXT;
    if (text_equal(request->path, "-") || strcasecmp(extension, "txt") == 0)
        return STATUS_OK;
    for (*format = KEYS_U8; *format < KEYS_BY_EXTENSION; ++*format)
        if (strcasecmp(extension, key_format_names[*format]) == 0)
            return STATUS_OK;
    return FAIL(STATUS_USAGE, "%s: the extension does not tell the format; name it with --key-format: %s",
                request->path, text_joined(key_format_names).text);
}

static enum status read_keys(struct key_reader *reader)
{
    enum key_format format;
    TRY(choose_format(reader->request, &format));
    if (reader->request->column && format < KEYS_TEXT)
        return FAIL(STATUS_USAGE, "--column is for text tables, and %s is read as %s", reader->name,
                    key_format_names[format]);
    TRY(format >= KEYS_TEXT  ? key_read_text(reader)
        : format == KEYS_NPY ? key_read_npy(reader)
                             : read_raw(reader, format));
    if (!reader->array->count)
        return FAIL(STATUS_USAGE, "%s: the file is empty: it has no keys, and one at least is needed", reader->name);
    key_array_seal(reader->array);
    if (reader->request->nonzero)
        reader->array->counters = 1;
    return STATUS_OK;
}

enum status key_file_load(const struct key_request *request, struct key_array *array)
{
    bool piped = text_equal(request->path, "-");
    struct key_reader reader = {request, piped ? "standard input" : request->path,
                                piped ? stdin : fopen(request->path, "re"), array, 0};
    *array = (struct key_array){0};
    if (!reader.file)
        return FAIL(STATUS_USAGE, "cannot read %s: %s", request->path, strerror(errno));
    enum status status = read_keys(&reader);
    if (!piped)
        fclose(reader.file);
    return status;
}
