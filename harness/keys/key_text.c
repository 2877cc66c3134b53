/* One number a line, one line of numbers, or columns of a table. */
#include "key_columns.h"
#include "key_commas.h"
#include "key_foreign.h"
#include "key_number.h"

#include <stdlib.h>
#include <strings.h>

/* From here on, a first key seldom equals the number of the other keys by chance. */
enum { UNLIKELY_ROW_COUNT = 100 };

struct table {
    const struct key_reader *reader;
    struct csv_reader csv;
    size_t positions[COLUMNS_MAX]; /* of each column that is wanted */
    struct number_column columns[COLUMNS_MAX];
    size_t width; /* of the first row of values */
    struct comma_evidence commas;
};

static bool has_missing_key(const struct table *table)
{
    for (size_t i = 0; table->columns[i].store->role == STORE_KEYS; i++)
        if (csv_is_missing(table->csv.fields[table->positions[i]]))
            return true;
    return false;
}

static enum status add_field(struct table *table, size_t column, size_t position)
{
    const struct csv_reader *csv = &table->csv;
    const char *field = csv->fields[position];
    if (table->columns[column].store->role == STORE_WEIGHTS && csv_is_missing(field) && has_missing_key(table))
        field = "0"; /* the weight of a miss, which is never added */
    enum status status = key_number_add(&table->columns[column], field, csv->line);
    return status == STATUS_OK ? status : FAIL(status, "%s:%ld: %s", csv->name, csv->line, failure_text());
}

static struct label columns_remedy(const struct key_reader *reader)
{
    const struct value_store *store = reader->columns->store;
    const char *flag = value_store_column_flag(store);
    if (store->role == STORE_EDGES)
        return text_f("%s", "put each edge on a line of its own");
    if (key_reader_width(reader) > 1)
        return text_f("choose one for each of the %zu dimensions, as in %s x,y", key_reader_width(reader), flag);
    return text_f("choose one with %s NAME or %s NUMBER, %s", flag, flag,
                  store->role == STORE_KEYS
                      ? "put each key on a line of its own, or count the file's bytes with --key-format u8"
                      : "or put each weight on a line of its own");
}

static enum status several_columns(const struct csv_reader *csv, const struct key_reader *reader)
{
    return CSV_FAIL(csv, "there are %zu columns (%s); %s%s", key_columns_filled(csv),
                    text_cut(key_columns_text(csv, " | ").text, 100).text, columns_remedy(reader).text,
                    key_commas_could_be_decimal(csv) ? ". " KEY_COMMAS_REMEDY : "");
}

/* No column was chosen, so a line holds one number, or all those of an event. */
static enum status add_line(struct table *table)
{
    const struct csv_reader *csv = &table->csv;
    size_t width = table->width > 1 ? key_reader_width(table->reader) : 1;
    if (key_columns_filled(csv) > width)
        return several_columns(csv, table->reader);
    if (csv->count < width)
        return CSV_FAIL(csv, "the row has %zu fields, and --dimensions needs %zu; write NA for a missing value",
                        csv->count, width);
    for (size_t i = 0; i < width; i++)
        TRY(add_field(table, 0, i));
    return STATUS_OK;
}

static enum status add_row(struct table *table)
{
    const struct csv_reader *csv = &table->csv;
    const struct key_reader *reader = table->reader;
    if (!reader->columns->name)
        return add_line(table);
    if (csv->count != table->width)
        return CSV_FAIL(csv,
                        "the row has %zu fields where %zu are expected, so column %s cannot be told; quote any field "
                        "that holds the separator",
                        csv->count, table->width, reader->columns->name);
    for (size_t i = 0; i < reader->column_count; i++)
        TRY(add_field(table, i, table->positions[i]));
    return STATUS_OK;
}

/* As echo and ndarray.tofile write a list. Two fields could be the halves of one number, such as 1,5. */
static bool could_be_list(const struct table *table)
{
    const struct csv_reader *csv = &table->csv;
    bool numbers = !table->reader->columns->name && key_columns_filled(csv) > 2 &&
                   key_columns_filled(csv) != key_reader_width(table->reader);
    for (size_t i = 0; numbers && i < key_columns_filled(csv); i++)
        numbers = *csv->fields[i] && !key_columns_could_be_name(csv->fields[i]);
    return numbers;
}

/* The row is a list only if it is the last. Otherwise it starts a table, whatever else is wrong with it. */
static enum status read_list(struct table *table)
{
    struct csv_reader *csv = &table->csv;
    enum status status = STATUS_OK;
    several_columns(csv, table->reader);
    char *as_table = text_new("%s", failure_text());
    for (size_t i = 0, filled = key_columns_filled(csv); i < filled && status == STATUS_OK; i++)
        status = add_field(table, 0, i);
    if (csv_next(csv) != STATUS_OK || csv->count)
        status = FAIL(STATUS_USAGE, "%s", as_table);
    free(as_table);
    return status;
}

/* A bit for each of the row's first fields that is a word. */
static uint64_t words_in(const struct csv_reader *csv)
{
    uint64_t words = 0;
    for (size_t i = 0; i < csv->count && i < 64; i++)
        words |= (uint64_t)key_columns_could_be_name(csv->fields[i]) << i;
    return words;
}

static bool has_number_under(const struct csv_reader *csv, uint64_t words)
{
    for (size_t i = 0; i < csv->count && i < 64; i++)
        if (words >> i & 1 && *csv->fields[i] && !csv->fields[i][strspn(csv->fields[i], "0123456789+-.")])
            return true;
    return false;
}

static bool is_labelled_total(const struct csv_reader *csv)
{
    const char *label = csv->fields[0];
    return csv->count > 1 && (strncasecmp(label, "total", 5) == 0 || strcasecmp(label, "grand total") == 0);
}

/* `headless`: the first row is taken for values only by a guess. */
static enum status read_rows(struct table *table, bool headless)
{
    struct csv_reader *csv = &table->csv;
    uint64_t first_words = headless ? words_in(csv) : 0;
    long first_line = csv->line;
    table->width = csv->count;
    if (table->width == 1 && key_reader_width(table->reader) > 1 && !table->reader->columns->name)
        KEY_NOTE(csv->name, first_line, "there is one column, so each event takes %zu lines",
                 key_reader_width(table->reader));
    for (bool hash_noted = false; csv->count; first_words = 0) {
        if (*csv->fields[0] == '#' && csv->count > 1 && !hash_noted) {
            KEY_NOTE(csv->name, csv->line, "%s", "rows that start with # are data; comments belong above the table");
            hash_noted = true;
        }
        TRY(add_row(table));
        long total_line = is_labelled_total(csv) ? csv->line : 0;
        if (!table->commas.separate)
            key_commas_weigh(&table->commas, csv);
        TRY(csv_next(csv));
        if (total_line && !csv->count)
            KEY_NOTE(csv->name, total_line, "%s",
                     "counting the last row, though it may hold totals; if it does, remove it");
        if (first_words && has_number_under(csv, first_words)) /* a header such as "id,2024" shows only here */
            KEY_NOTE(csv->name, first_line, "%s",
                     "counting the first row, though it may be a header; say --header yes or no");
    }
    return STATUS_OK;
}

/* Only the first column alone can be the whole part of a number: to ask for another is to say that there are several.
 */
static bool commas_need_proof(const struct table *table)
{
    const struct key_reader *reader = table->reader;
    return reader->column_count == 1 && reader->columns->name && text_equal(reader->columns->name, "1") &&
           !(reader->format_named && reader->format == KEYS_CSV);
}

/* From the first row on. */
static enum status read_values(struct table *table)
{
    const struct key_reader *reader = table->reader;
    struct csv_reader *csv = &table->csv;
    enum header header = reader->header;
    long first_line = csv->line;
    size_t first_width = csv->count;
    if (header != HEADER_YES && could_be_list(table))
        TRY(read_list(table));
    if (csv->count)
        TRY(key_columns_find(reader, csv, table->positions));
    long values_line = csv->line;
    table->commas.separate = !csv->count || !commas_need_proof(table) || (values_line > first_line && first_width > 1);
    struct label first_values = key_columns_text(csv, ",");
    TRY(read_rows(table, header == HEADER_GUESSED && values_line == first_line));
    if (!table->commas.separate)
        return FAIL(STATUS_USAGE,
                    "%s:%ld: '%s' may be one number or two columns, and no row settles it. " KEY_COMMAS_REMEDY
                    "; if it separates columns, give --%s-format csv",
                    csv->name, values_line, text_cut(first_values.text, 40).text, key_reader_noun(reader));
    return STATUS_OK;
}

static bool could_be_row_count(const struct csv_reader *csv)
{
    return key_columns_filled(csv) == 1 && !csv->fields[0][strspn(csv->fields[0], "0123456789")];
}

static enum status read_table(struct table *table)
{
    const struct key_reader *reader = table->reader;
    struct csv_reader *csv = &table->csv;
    TRY(key_check_not_npy(reader, csv->next));
    TRY(key_foreign_by_content(reader->name, csv->next));
    for (size_t i = 0; i < reader->column_count; i++) {
        const struct wanted_column *wanted = &reader->columns[i];
        if (!i || wanted->store != wanted[-1].store)
            value_store_begin(wanted->store, (struct encoding){.kind = ENCODED_AS_TEXT});
        table->columns[i] = (struct number_column){wanted->store, wanted->name, .separator = csv->separator};
    }
    TRY(csv_next(csv));
    long first_line = csv->line;
    bool counted =
        reader->header == HEADER_GUESSED && reader->columns->store->role != STORE_EDGES && could_be_row_count(csv);
    uint64_t promised = counted ? strtoull(csv->fields[0], NULL, 10) : 0;
    enum status status = read_values(table);
    bool wider_below = reader->columns->store->count <= 1 && csv->count > table->width;
    if (status != STATUS_OK && counted && (csv->line == first_line || wider_below))
        return FAIL(status, "%s. If line %ld holds only the number of rows, add --header yes", failure_text(),
                    first_line);
    TRY(status);
    if (promised >= UNLIKELY_ROW_COUNT && promised + 1 == reader->columns->store->count)
        KEY_NOTE(csv->name, first_line, "%s",
                 "counting this line, though it may be the number of rows; say --header yes or no");
    for (size_t i = 0; i < reader->column_count; i++)
        TRY(key_number_finish(&table->columns[i], csv->name, csv->separator == ',' && table->width > 1));
    return STATUS_OK;
}

enum status key_read_text(const struct key_reader *reader)
{
    struct table table = {.reader = reader};
    enum status status = csv_open(&table.csv, reader->file, reader->name, true);
    if (status == STATUS_OK)
        status = read_table(&table);
    csv_close(&table.csv);
    return status;
}
