#include "key_file.h"

#include "harness/base/files.h"
#include "key_foreign.h"
#include "key_reader.h"

#include <errno.h>
#include <inttypes.h>

const char *const key_format_names[] = {"u8",  "u16", "u32", "u64",  "i8",  "i16", "i32", "i64",
                                        "f32", "f64", "npy", "text", "csv", "tsv", NULL};

static const char *name_of(const char *path)
{
    return text_equal(path, "-") ? "standard input" : path;
}

static enum status choose_format(const char *path, const struct value_store *store, enum key_format *format)
{
    if (*format != KEYS_BY_EXTENSION)
        return STATUS_OK;
    struct label extension = path_extension(path);
    bool is_text = text_equal(path, "-") || text_equal(extension.text, "txt");
    *format = is_text ? KEYS_TEXT : (enum key_format)text_index(key_format_names, extension.text);
    if (*format != KEYS_BY_EXTENSION)
        return STATUS_OK;
    TRY(key_foreign_by_extension(path));
    return FAIL(STATUS_USAGE, "%s: the extension does not tell the format; name it with --%s-format: %s", path,
                store->noun, text_joined(key_format_names).text);
}

static enum status read_stores(const struct key_reader *reader)
{
    for (const struct value_store *store = reader->stores; store < reader->stores + reader->store_count; store++)
        if (store->column && reader->format < KEYS_TEXT)
            return FAIL(STATUS_USAGE, "%s is for text tables, and %s is read as %s", store->column_flag, reader->name,
                        key_format_names[reader->format]);
    TRY(reader->format >= KEYS_TEXT  ? key_read_text(reader)
        : reader->format == KEYS_NPY ? key_read_npy(reader)
                                     : key_read_raw(reader));
    if (!reader->stores->count)
        return FAIL(STATUS_USAGE, "%s: the file is empty: it has no %ss, and one at least is needed", reader->name,
                    reader->stores->noun);
    return STATUS_OK;
}

static enum status read_file(const char *path, enum key_format format, struct value_store *stores, size_t count)
{
    bool named = format != KEYS_BY_EXTENSION;
    TRY(choose_format(path, stores, &format));
    bool piped = text_equal(path, "-");
    struct key_reader reader = {name_of(path), piped ? stdin : fopen(path, "re"), format, stores, count, named};
    if (!reader.file)
        return FAIL(STATUS_USAGE, "cannot read %s: %s", path, strerror(errno));
    enum status status = read_stores(&reader);
    if (!piped)
        fclose(reader.file);
    return status;
}

static enum status read_weights(const struct key_request *request, const struct value_store *keys,
                                struct value_store *weights)
{
    const char *path = request->weight_path;
    TRY(read_file(path, request->weight_format, weights, 1));
    if (weights->count != keys->count)
        return FAIL(STATUS_USAGE, "%s has %" PRIu64 " weights and %s has %" PRIu64 " keys; each key needs one weight",
                    name_of(path), weights->count, name_of(request->path), keys->count);
    if (!text_equal(keys->fortran_shape.text, weights->fortran_shape.text))
        return FAIL(STATUS_USAGE,
                    "%s is stored in Fortran order, so keys and weights would not pair up; save both as array.ravel()",
                    name_of(*keys->fortran_shape.text ? request->path : path));
    return STATUS_OK;
}

static enum status check_request(const struct key_request *request, bool one_table)
{
    bool floats = request->types & 1u << KEY_F32;
    if (request->nonzero && (floats || key_request_has_range(request)))
        return FAIL(STATUS_USAGE, "--nonzero has one counter and no bins; leave out --range and --key-type f32");
    if (key_request_has_range(request) && request->types && !floats)
        return FAIL(STATUS_USAGE, "--range is for --key-type f32");
    if (one_table && !(request->column && request->weight_column))
        return FAIL(STATUS_USAGE, "keys and weights from one file need both --column and --weight-column; "
                                  "--weight-file names another file");
    if (request->weight_format != KEYS_BY_EXTENSION && !request->weight_path)
        return FAIL(STATUS_USAGE, "--weight-format describes a file; name it with --weight-file");
    return STATUS_OK;
}

enum status key_file_load(const struct key_request *request, struct key_array *array)
{
    *array = (struct key_array){0};
    struct value_store stores[STORES_MAX] = {key_store(request, array), weight_store(request, array)};
    struct value_store *keys = &stores[0], *weights = &stores[1];
    bool same_file = !request->weight_path || text_equal(request->weight_path, request->path);
    bool one_table = same_file && (request->weight_column || (request->weight_path && text_equal(request->path, "-")));
    TRY(check_request(request, one_table));
    TRY(read_file(request->path, request->format, stores, one_table ? 2 : 1));
    if (request->weight_path && !one_table)
        TRY(read_weights(request, keys, weights));
    bool any_text = keys->source.kind == ELEMENT_TEXT || (weights->count && weights->source.kind == ELEMENT_TEXT);
    if (request->header == HEADER_YES && !any_text)
        return FAIL(STATUS_USAGE, "--header is for text tables, and %s is not read as one", name_of(request->path));
    enum status status = key_store_finish(keys);
    if (status != STATUS_OK)
        return FAIL(status, "%s: %s", name_of(request->path), failure_text());
    if (weights->count)
        weight_store_finish(weights);
    return STATUS_OK;
}
