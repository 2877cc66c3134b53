#include "key_file.h"

#include "array_order.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "key_foreign.h"
#include "key_layout.h"
#include "key_reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

const char *const key_format_names[] = {"u8",   "u16", "u32", "u64", "i8",   "i16", "i32", "i64", "f16",
                                        "bf16", "f32", "f64", "npy", "text", "csv", "tsv", NULL};
_Static_assert(LENGTH(key_format_names) == KEYS_TSV + 2, "every key type needs a raw format");

static bool is_piped(const char *path)
{
    return path && text_equal(path, "-");
}

static const char *name_of(const char *path)
{
    return is_piped(path) ? "standard input" : path;
}

static enum status in_file(const char *path, enum status status)
{
    return status == STATUS_OK ? status : FAIL(status, "%s: %s", name_of(path), failure_text());
}

static enum status choose_format(const char *path, struct key_reader *reader)
{
    reader->format_named = reader->format != KEYS_BY_EXTENSION;
    if (reader->format_named)
        return STATUS_OK;
    struct label extension = path_extension(path);
    bool is_text = is_piped(path) || text_equal(extension.text, "txt");
    reader->format = is_text ? KEYS_TEXT : (enum key_format)text_index(key_format_names, extension.text);
    if (reader->format != KEYS_BY_EXTENSION)
        return STATUS_OK;
    TRY(key_foreign_by_extension(path));
    return FAIL(STATUS_USAGE, "%s: the extension does not tell the format; name it with --%s-format: %s", path,
                key_reader_noun(reader), text_joined(key_format_names).text);
}

static enum status read_columns(const struct key_reader *reader)
{
    for (const struct wanted_column *column = reader->columns; column < reader->columns + reader->column_count;
         column++)
        if (column->name && reader->format < KEYS_TEXT)
            return FAIL(STATUS_USAGE, "%s is for text tables, and %s is read as %s",
                        value_store_column_flag(column->store), reader->name, key_format_names[reader->format]);
    TRY(reader->format >= KEYS_TEXT  ? key_read_text(reader)
        : reader->format == KEYS_NPY ? key_read_npy(reader)
                                     : key_read_raw(reader));
    if (!reader->columns->store->count)
        return FAIL(STATUS_USAGE, "%s: the file is empty: it has no %ss, and %s needed", reader->name,
                    key_reader_noun(reader),
                    reader->columns->store->role == STORE_EDGES ? "two at least are" : "one at least is");
    return STATUS_OK;
}

/* The reader comes with its format, header and columns. */
static enum status read_file(const char *path, struct key_reader reader)
{
    TRY(choose_format(path, &reader));
    reader.name = name_of(path);
    reader.file = is_piped(path) ? stdin : fopen(path, "re");
    if (!reader.file)
        return FAIL(STATUS_USAGE, "cannot read %s: %s", path, strerror(errno));
    enum status status = read_columns(&reader);
    if (!is_piped(path))
        fclose(reader.file);
    return status;
}

/* `weights` is NULL unless they stand in the same table. */
static enum status read_keys(const struct key_request *request, struct value_store *keys, struct value_store *weights)
{
    struct key_reader reader = {.format = request->format, .header = request->header, .column_count = 1};
    char *names = request->column ? text_new("%s", request->column) : NULL, *rest = NULL;
    bool listed = names && request->dimensions > 1;
    reader.columns[0] = (struct wanted_column){listed ? strtok_r(names, ",", &rest) : names, keys};
    for (char *name; listed && reader.column_count < COLUMNS_MAX && (name = strtok_r(NULL, ",", &rest));)
        reader.columns[reader.column_count++] = (struct wanted_column){text_trim(name), keys};
    enum status status = STATUS_OK;
    if (listed && reader.column_count != request->dimensions)
        status = FAIL(STATUS_USAGE, "--column '%s' must name a column for each of the %u dimensions, between commas",
                      request->column, request->dimensions);
    else if (weights)
        reader.columns[reader.column_count++] = (struct wanted_column){request->weight_column, weights};
    if (status == STATUS_OK)
        status = read_file(request->path, reader);
    free(names);
    return status;
}

static enum status read_weights(const struct key_request *request, struct value_store *weights)
{
    const char *path = request->weight_path;
    TRY(read_file(path, (struct key_reader){.format = request->weight_format,
                                            .header = request->header,
                                            .columns = {{request->weight_column, weights}},
                                            .column_count = 1}));
    const char *event = request->dimensions > 1 ? "event" : "key";
    if (weights->count != weights->array->count)
        return FAIL(STATUS_USAGE, "%s has %" PRIu64 " weights and %s has %" PRIu64 " %ss; each %s needs one weight",
                    name_of(path), weights->count, name_of(request->path), weights->array->count, event, event);
    return STATUS_OK;
}

/* --header is not for the edges: it would drop the first of them unseen. */
static enum status read_edges(const struct key_request *request, struct value_store *edges)
{
    TRY(read_file(request->edge_path,
                  (struct key_reader){.format = request->edge_format, .columns = {{NULL, edges}}, .column_count = 1}));
    return in_file(request->edge_path, edge_store_finish(edges));
}

/* A plain count takes an array as it is stored. Rows and dimensions go by its axes. */
static enum status put_in_order(const struct key_request *request, const struct value_store *keys,
                                const struct value_store *weights)
{
    if (request->rows <= 1 && request->dimensions <= 1) {
        if (weights->count && !array_orders_agree(&keys->shape, &weights->shape))
            return FAIL(STATUS_USAGE,
                        "%s is stored in Fortran order, so keys and weights would not pair up; save both as "
                        "array.ravel()",
                        name_of(keys->shape.fortran ? request->path : request->weight_path));
        return STATUS_OK;
    }
    for (struct key_array *array = keys->array; array; array = array->next)
        TRY(array_ravel(&keys->shape, array->type, &array->typed_keys));
    return array_ravel(&weights->shape, weights->held, &weights->array->weights);
}

static enum status check_request(const struct key_request *request, bool one_table)
{
    bool floats = false;
    for (unsigned type = 0; type < KEY_TYPES; type++)
        floats |= request->types >> type & 1 && key_kind(type) == KIND_FLOAT;
    if (request->nonzero && (floats || key_request_has_bins(request) || request->dimensions > 1))
        return FAIL(STATUS_USAGE, "--nonzero has one counter and no bins; leave out --range, --edge-file, "
                                  "--dimensions and a float --key-type");
    if (key_request_has_range(request) && request->edge_path)
        return FAIL(STATUS_USAGE, "--edge-file says what the bins span; leave out --range");
    if (is_piped(request->edge_path) && (is_piped(request->path) || is_piped(request->weight_path)))
        return FAIL(STATUS_USAGE, "only one file can come from standard input; save the edges in a file");
    if (one_table && !(request->column && request->weight_column))
        return FAIL(STATUS_USAGE, "keys and weights from one file need both --column and --weight-column; "
                                  "--weight-file names another file");
    if (request->weight_format != KEYS_BY_EXTENSION && !request->weight_path)
        return FAIL(STATUS_USAGE, "--weight-format describes a file; name it with --weight-file");
    if (request->edge_format != KEYS_BY_EXTENSION && !request->edge_path)
        return FAIL(STATUS_USAGE, "--edge-format describes a file; name it with --edge-file");
    return STATUS_OK;
}

enum status key_file_load(const struct key_request *request, struct key_array *array)
{
    *array = (struct key_array){0};
    struct value_store keys = key_store(request, array), weights = weight_store(request, array);
    struct value_store edges = edge_store(request, array);
    bool same_file = !request->weight_path || text_equal(request->weight_path, request->path);
    bool one_table = same_file && (request->weight_column || is_piped(request->weight_path));
    TRY(check_request(request, one_table));
    if (request->edge_path)
        TRY(read_edges(request, &edges));
    TRY(read_keys(request, &keys, one_table ? &weights : NULL));
    key_store_finish(&keys);
    TRY(in_file(request->path, key_layout_events(&keys)));
    if (request->weight_path && !one_table)
        TRY(read_weights(request, &weights));
    bool any_text = keys.source.kind == ENCODED_AS_TEXT || (weights.count && weights.source.kind == ENCODED_AS_TEXT);
    if (request->header == HEADER_YES && !any_text)
        return FAIL(STATUS_USAGE, "--header is for text tables, and %s is not read as one", name_of(request->path));
    TRY(put_in_order(request, &keys, &weights));
    if (weights.count)
        weight_store_finish(&weights);
    return in_file(request->path, key_layout_counters(&keys, edges.count));
}
