/* One integer a line, or one column of a table. */
#include "key_text.h"

#include "harness/base/csv.h"
#include "harness/base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static size_t filled_fields(const struct csv_reader *csv)
{
    size_t count = csv->count;
    while (count && !*csv->fields[count - 1])
        count--;
    return count;
}

static struct label row_text(const struct csv_reader *csv, const char *between)
{
    struct label row = {""};
    for (size_t i = 0; i < filled_fields(csv); i++)
        TEXT_APPEND(row.text, "%s%s", i ? between : "", csv->fields[i]);
    text_make_printable(row.text);
    return row;
}

/* A first row that holds a bad key must be an error, not a header. */
static bool could_be_name(const char *field)
{
    struct label lower = text_f("%s", field);
    for (char *c = lower.text; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return *field && !strchr("0123456789+-.#", *field) &&
           !text_listed("nan,na,n/a,null,none,inf,true,false", lower.text);
}

/* Whole numbers in other spellings, such as +7, 7.0, or the 7.000000000000000000e+00 of numpy.savetxt. */
static enum status add_spelled_out(struct key_reader *reader, const char *field)
{
    bool negative = *field == '-';
    const char *digits = field + (negative || *field == '+');
    if (!*field)
        return FAIL(STATUS_USAGE, "the key is missing; fill it in or remove the row");
    if (csv_could_be_grouped(digits))
        return FAIL(STATUS_USAGE, "'%s' may be a fraction or have a thousands separator; save keys as plain integers",
                    field);
    struct label number = text_f("%s", digits);
    char *comma = strchr(number.text, ','), *end;
    if (comma)
        *comma = '.';
    long double value = strtold(number.text, &end);
    if (end == number.text || (size_t)(end - number.text) != strlen(digits) || !strchr("0123456789.", *digits) ||
        strpbrk(digits, "xX"))
        return FAIL(STATUS_USAGE,
                    "'%.40s' is not an integer; number the keys from 0, choose another --column, or count "
                    "the file's bytes with --key-format u8",
                    field);
    if (value != floorl(value))
        return FAIL(STATUS_USAGE, "'%.40s' is fractional; round or bin the values to integers", field);
    return key_reader_add(reader, value < 0x1p64L ? (uint64_t)value : UINT64_MAX, negative);
}

static enum status add_field(struct key_reader *reader, const char *field)
{
    uint64_t value = 0;
    size_t length = 0;
    for (; length < 18 && field[length] >= '0' && field[length] <= '9'; length++)
        value = 10 * value + (uint64_t)(field[length] - '0');
    return length && !field[length] ? key_reader_add(reader, value, false) : add_spelled_out(reader, field);
}

/* Moves past the header. R and pandas write row names under no heading, and between spaces a name of two words looks
 * like two; either would shift the named column onto a neighbour's values. */
static enum status leave_header(struct csv_reader *csv, const char *name, size_t column, size_t names)
{
    TRY(csv_next(csv));
    bool shifted = filled_fields(csv) > names || (csv->separator == ' ' && column && csv->count < names);
    if (csv->count && shifted)
        return CSV_FAIL(csv,
                        "the row has %zu fields and the header %zu, so '%s' may stand over another column; choose it "
                        "with --column NUMBER, counting this row's fields from 1",
                        csv->count, names, name);
    return STATUS_OK;
}

static enum status find_named_column(struct csv_reader *csv, const char *name, size_t *column)
{
    struct label first = row_text(csv, ", ");
    long first_line = csv->line;
    for (int row = 0; csv->count && row < CSV_TITLE_ROWS_MAX; row++) {
        bool whole_row = csv->separator == ' ' && csv->count > 1 && text_equal(row_text(csv, " ").text, name);
        size_t matches = whole_row;
        for (int any_case = 0; any_case <= 1 && !matches; any_case++)
            for (size_t i = 0; i < csv->count; i++)
                if ((any_case ? strcasecmp : strcmp)(csv->fields[i], name) == 0 && !matches++)
                    *column = i;
        if (matches > 1)
            return CSV_FAIL(csv, "two columns are named '%s'; choose one by its number", name);
        if (matches && row)
            fprintf(stderr, "%s:%ld: taking this as the header, and the lines above it as a title\n", csv->name,
                    csv->line);
        if (matches)
            return leave_header(csv, name, *column, whole_row ? 1 : csv->count);
        TRY(csv_next(csv));
    }
    csv->line = first_line;
    return CSV_FAIL(csv, "no column is named '%s'; the first row is: %s. --column also takes a number from 1", name,
                    first.text);
}

static bool is_header(const struct csv_reader *csv, size_t column)
{
    if (column < csv->count) {
        bool unnamed_index = column == 0 && !*csv->fields[0] && csv->count > 1;
        return could_be_name(csv->fields[column + unnamed_index]);
    }
    /* A header is one short when the rows start with an unnamed index. */
    bool all_names = column == csv->count;
    for (size_t i = 0; i < csv->count; i++)
        all_names &= could_be_name(csv->fields[i]);
    return all_names;
}

/* Leaves the reader on the first row of keys. */
static enum status find_column(struct csv_reader *csv, const char *wanted, size_t *column)
{
    if (wanted && wanted[strspn(wanted, "0123456789")])
        return find_named_column(csv, wanted, column);
    *column = wanted ? strtoul(wanted, NULL, 10) - 1 : 0;
    if (!wanted && csv->separator != ' ' && filled_fields(csv) > 1)
        return STATUS_OK; /* the error about several columns should show their names */
    if (is_header(csv, *column)) {
        fprintf(stderr, "%s:%ld: taking '%.60s' as a header\n", csv->name, csv->line, row_text(csv, " ").text);
        TRY(csv_next(csv));
    }
    if (csv->count && *column >= csv->count)
        return CSV_FAIL(csv, "there is no column %s; --column counts from 1, and this row has %zu", wanted, csv->count);
    return STATUS_OK;
}

static enum status read_rows(struct key_reader *reader, struct csv_reader *csv)
{
    const char *wanted = reader->request->column;
    size_t column = 0;
    TRY(csv_next(csv));
    if (csv->count)
        TRY(find_column(csv, wanted, &column));
    for (size_t width = csv->count; csv->count;) {
        if (!wanted && filled_fields(csv) > 1)
            return CSV_FAIL(csv,
                            "there are %zu columns (%.100s); choose one with --column NAME or --column NUMBER, or "
                            "count the file's bytes with --key-format u8",
                            filled_fields(csv), row_text(csv, " | ").text);
        if (wanted && (csv->count != width || column >= width))
            return CSV_FAIL(csv,
                            "the row has %zu fields where %zu are expected, so column %s cannot be told; quote any "
                            "field that holds the separator",
                            csv->count, column < width ? width : column + 1, wanted);
        enum status status = add_field(reader, csv->fields[column]);
        if (status != STATUS_OK)
            return FAIL(status, "%s:%ld: %s", csv->name, csv->line, failure_text());
        TRY(csv_next(csv));
    }
    return STATUS_OK;
}

enum status key_read_text(struct key_reader *reader)
{
    struct csv_reader csv;
    enum status status = csv_open(&csv, reader->file, reader->name, true);
    if (status == STATUS_OK)
        status = read_rows(reader, &csv);
    csv_close(&csv);
    return status;
}
