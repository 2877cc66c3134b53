#include "key_columns.h"

#include "harness/base/memory.h"
#include "key_commas.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define NOTE(csv, ...) KEY_NOTE((csv)->name, (csv)->line, __VA_ARGS__)

struct label key_columns_text(const struct csv_reader *csv, const char *between)
{
    struct label row = {""};
    for (size_t i = 0, filled = key_columns_filled(csv); i < filled; i++)
        TEXT_APPEND(row.text, "%s%s", i ? between : "", csv->fields[i]);
    text_make_printable(row.text);
    return row;
}

bool key_columns_could_be_name(const char *field)
{
    bool unicode_minus = strncmp(field, "\xE2\x88\x92", 3) == 0, calc_error = strncmp(field, "Err:", 4) == 0;
    return *field && !strchr("0123456789+-.#", *field) && !unicode_minus && !calc_error && !csv_is_missing(field) &&
           !text_listed("inf,infinity,true,false", text_lower(field).text) &&
           !(strchr("'=([$", *field) && isdigit((unsigned char)field[1]));
}

static struct label as_written(const struct csv_reader *csv)
{
    return key_columns_text(csv, (char[]){csv->separator, '\0'});
}

static bool is_digits(const char *text)
{
    return !text[strspn(text, "0123456789")];
}

enum likeness { EXACTLY, IN_ANY_CASE, BEFORE_A_COMMENT, LIKENESSES };

static bool is_like(const char *field, const char *name, enum likeness likeness)
{
    if (likeness != BEFORE_A_COMMENT)
        return (likeness == EXACTLY ? strcmp : strcasecmp)(field, name) == 0;
    size_t length = strlen(name);
    return strncmp(field, name, length) == 0 && strncmp(field + length + strspn(field + length, " "), "# ", 2) == 0;
}

/* How many fields have the name; *column is the first. A closer match hides the looser ones. */
static size_t match(const struct csv_reader *csv, const char *name, size_t *column)
{
    size_t matches = 0;
    for (enum likeness likeness = EXACTLY; likeness < LIKENESSES && !matches; likeness++)
        for (size_t i = 0; i < csv->count; i++)
            if (is_like(csv->fields[i], name, likeness) && !matches++)
                *column = i;
    return matches;
}

/* Between spaces, the only column's name may be of several words. */
static bool is_whole_row(const struct csv_reader *csv, const char *name)
{
    return csv->separator == ' ' && csv->count > 1 && text_equal(key_columns_text(csv, " ").text, name);
}

/* Digits are a name only if they are no position in this row, and are in it or it is a title. A position that is one
 * off may be a slip, and needs a sign that the row is a header. */
static bool is_name(const struct key_reader *reader, const struct csv_reader *csv, const struct wanted_column *wanted)
{
    if (!wanted->name || !is_digits(wanted->name))
        return wanted->name;
    size_t number = strtoul(wanted->name, NULL, 10);
    enum header header = reader->header;
    if (header == HEADER_NO || (number >= 1 && number <= csv->count))
        return false;
    if (!match(csv, wanted->name, &(size_t){0}))
        return number > csv->count + 1 && key_columns_filled(csv) == 1 && key_columns_could_be_name(csv->fields[0]);
    return header == HEADER_YES || !*csv->fields[0] || number > csv->count + 1;
}

/* The first column that this row would have to name, or NULL. */
static const struct wanted_column *first_named(const struct key_reader *reader, const struct csv_reader *csv)
{
    for (size_t i = 0; i < reader->column_count; i++)
        if (reader->columns[i].name && is_name(reader, csv, &reader->columns[i]))
            return &reader->columns[i];
    return NULL;
}

static bool holds_name(const struct key_reader *reader, const struct csv_reader *csv)
{
    const struct wanted_column *wanted = first_named(reader, csv);
    return wanted && (is_whole_row(csv, wanted->name) || match(csv, wanted->name, &(size_t){0}));
}

static enum status no_such_name(const struct csv_reader *csv, const struct wanted_column *wanted, const char *row)
{
    bool list = wanted->store->role == STORE_KEYS && strchr(wanted->name, ',');
    return CSV_FAIL(csv, "no column is named '%s'; the first row is: %s. %s also takes a number from 1%s", wanted->name,
                    row, value_store_column_flag(wanted->store),
                    list ? ", and with --dimensions a column for each dimension, separated by commas" : "");
}

/* The row is the header. *names is how many columns it heads. */
static enum status look_up(const struct key_reader *reader, const struct csv_reader *csv, size_t *columns,
                           size_t *names)
{
    *names = csv->count;
    for (size_t i = 0, named; i < reader->column_count; i++) {
        const struct wanted_column *wanted = &reader->columns[i];
        if (!is_name(reader, csv, wanted)) {
            if (wanted->name && match(csv, wanted->name, &named) && named != columns[i])
                NOTE(csv, "%s %s is a position; the column of that name is %s %zu",
                     value_store_column_flag(wanted->store), wanted->name, value_store_column_flag(wanted->store),
                     named + 1);
            continue;
        }
        if (is_whole_row(csv, wanted->name)) {
            *names = 1;
            columns[i] = 0;
            continue;
        }
        size_t matches = match(csv, wanted->name, &columns[i]);
        if (matches > 1)
            return CSV_FAIL(csv, "two columns are named '%s'; choose one by its number", wanted->name);
        if (!matches)
            return no_such_name(csv, wanted, key_columns_text(csv, ", ").text);
    }
    return STATUS_OK;
}

/* *names stays 0 unless the text is the table's header. */
static enum status look_up_in_comment(const struct key_reader *reader, const struct csv_reader *table, char *text,
                                      size_t *columns, size_t *names)
{
    FILE *file = memory_checked(fmemopen(text, strlen(text), "r"));
    struct csv_reader csv;
    enum status status = csv_open(&csv, file, table->name, false);
    csv.separator = table->separator;
    bool heads_table = status == STATUS_OK && csv_next(&csv) == STATUS_OK && csv.count == table->count;
    status = heads_table && holds_name(reader, &csv) ? look_up(reader, &csv, columns, names) : STATUS_OK;
    csv_close(&csv);
    fclose(file);
    return status;
}

static enum status skip_title(const struct key_reader *reader, struct csv_reader *csv)
{
    const struct wanted_column *wanted = first_named(reader, csv);
    struct label first = key_columns_text(csv, ", ");
    long first_line = csv->line;
    for (int row = 0; csv->count && row < CSV_TITLE_ROWS_MAX; row++) {
        if (holds_name(reader, csv) && first_named(reader, csv) == wanted) {
            if (row)
                NOTE(csv, "%s", "taking this as the header, and the lines above it as a title");
            return STATUS_OK;
        }
        TRY(csv_next(csv));
    }
    csv->line = first_line;
    return no_such_name(csv, wanted, first.text);
}

/* R and pandas write row names under no heading, and between spaces a name of two words looks like two; either would
 * shift a named column onto a neighbour's values. */
static enum status leave_named_header(const struct key_reader *reader, struct csv_reader *csv, size_t *columns)
{
    size_t names;
    TRY(skip_title(reader, csv));
    TRY(look_up(reader, csv, columns, &names));
    const struct wanted_column *wanted = first_named(reader, csv);
    if (is_digits(wanted->name) && reader->header == HEADER_GUESSED)
        NOTE(csv, "taking '%s' as a header", text_cut(as_written(csv).text, 60).text);
    TRY(csv_next(csv));
    bool past_first = false;
    for (size_t i = 0; i < reader->column_count; i++)
        past_first |= columns[i] > 0;
    if (csv->count && (key_columns_filled(csv) > names || (csv->separator == ' ' && past_first && csv->count < names)))
        return CSV_FAIL(csv,
                        "the row has %zu fields and the header %zu, so '%s' may stand over another column; choose it "
                        "with %s NUMBER, counting this row's fields from 1%s",
                        csv->count, names, wanted->name, value_store_column_flag(wanted->store),
                        key_commas_could_be_decimal(csv) ? ". " KEY_COMMAS_REMEDY : "");
    return STATUS_OK;
}

/* Whether the fields from `first` on are 0, 1, 2 and so on, which is how pandas heads columns that have no names. */
static bool counts_up(const struct csv_reader *csv, size_t first)
{
    for (size_t i = first; i < csv->count; i++)
        if (!text_equal(csv->fields[i], text_f("%zu", i - first).text))
            return false;
    return first < csv->count;
}

/* A first row that holds a bad key must be an error, not a header. */
static bool looks_like_header(const struct csv_reader *csv, size_t column)
{
    bool unnamed_index = !*csv->fields[0] && csv->count > 1;
    if (unnamed_index && counts_up(csv, 1))
        return true;
    if (column < csv->count)
        return key_columns_could_be_name(csv->fields[column + (column == 0 && unnamed_index)]);
    /* A header is one short when the rows start with an unnamed index. */
    bool all_names = column == csv->count;
    for (size_t i = 0; i < csv->count; i++)
        all_names &= key_columns_could_be_name(csv->fields[i]);
    return all_names;
}

static enum status leave_any_header(const struct key_reader *reader, struct csv_reader *csv, size_t *columns)
{
    enum header header = reader->header;
    if (!reader->columns->name && csv->separator != ' ' && key_columns_filled(csv) > key_reader_width(reader))
        return STATUS_OK; /* the error about several columns should show their names */
    if (header == HEADER_YES && csv->comments.last_above && !looks_like_header(csv, columns[0]))
        NOTE(csv, "taking '%s' as the header, and the line with # above it as a comment",
             text_cut(as_written(csv).text, 60).text);
    if (header == HEADER_GUESSED && looks_like_header(csv, columns[0])) {
        NOTE(csv, "taking '%s' as a header (--header no would not)", text_cut(as_written(csv).text, 60).text);
        header = HEADER_YES;
    }
    if (header == HEADER_GUESSED && counts_up(csv, 0) && (reader->format != KEYS_TEXT || csv->count > 2))
        NOTE(csv, "counting the first row, '%s', though pandas writes such a header; say --header yes or no",
             text_cut(as_written(csv).text, 60).text);
    if (header != HEADER_YES)
        return STATUS_OK;
    TRY(look_up(reader, csv, columns, &(size_t){0}));
    return csv_next(csv);
}

enum status key_columns_find(const struct key_reader *reader, struct csv_reader *csv, size_t *columns)
{
    const struct wanted_column *wanted = reader->columns, *named = first_named(reader, csv);
    size_t names = 0;
    for (size_t i = 0; i < reader->column_count; i++)
        columns[i] = wanted[i].name ? strtoul(wanted[i].name, NULL, 10) - 1 : 0;
    /* numpy.savetxt writes its header as a comment, and a header such as "#,key" looks like one. */
    char *comment = holds_name(reader, csv) ? NULL : csv->comments.last_above;
    if (comment)
        TRY(look_up_in_comment(reader, csv, comment + strspn(comment, "# "), columns, &names));
    if (comment && !names && (comment[1] != ' ' || csv->separator != ' ')) /* the # may be part of a name */
        TRY(look_up_in_comment(reader, csv, comment, columns, &names));
    if (!names && named && reader->header == HEADER_NO)
        return FAIL(STATUS_USAGE, "with --header no, %s takes a number from 1, not '%s'",
                    value_store_column_flag(named->store), named->name);
    if (!names)
        TRY(named ? leave_named_header(reader, csv, columns) : leave_any_header(reader, csv, columns));
    for (size_t i = 0; csv->count && i < reader->column_count; i++)
        if (columns[i] >= csv->count)
            return CSV_FAIL(csv, "there is no column %s; %s counts from 1, and this row has %zu%s", wanted[i].name,
                            value_store_column_flag(wanted[i].store), csv->count,
                            match(csv, wanted[i].name, &(size_t){0}) ? ". If it is the header, add --header yes" : "");
    return STATUS_OK;
}
