#include "table.h"

#include "harness/base/text.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static enum status locate_columns(struct table *table, int *found)
{
    *found = 0;
    for (int name = 0; table->columns[name].name; name++) {
        table->position[name] = -1;
        for (size_t i = 0; i < table->csv.count; i++) {
            if (strcasecmp(table->csv.fields[i], table->columns[name].name) != 0)
                continue;
            if (table->position[name] >= 0)
                return CSV_FAIL(&table->csv, "there are two columns named %s", table->columns[name].name);
            table->position[name] = (int)i;
            ++*found;
        }
    }
    return STATUS_OK;
}

static enum status read_header(struct table *table)
{
    int found = 0;
    for (int row = 0; found < 2; row++) {
        TRY(csv_next(&table->csv));
        if (!table->csv.count || row == CSV_TITLE_ROWS_MAX)
            return FAIL(STATUS_USAGE, "%s:1: there is no header row with the columns %s and %s", table->csv.name,
                        table->columns[0].name, table->columns[1].name);
        TRY(locate_columns(table, &found));
    }
    for (int name = 0; table->columns[name].name; name++)
        if (table->columns[name].required && table->position[name] < 0)
            return CSV_FAIL(&table->csv, "the column %s is missing", table->columns[name].name);
    for (table->width = table->csv.count; !*table->csv.fields[table->width - 1];)
        table->width--;
    return STATUS_OK;
}

static enum status read_rows(struct table *table, enum status (*on_row)(struct table *, void *), void *context)
{
    for (size_t header_fields = table->csv.count;;) {
        TRY(csv_next(&table->csv));
        size_t count = table->csv.count;
        if (!count)
            return STATUS_OK;
        while (count > header_fields && !*table->csv.fields[count - 1])
            count--;
        if (count < table->width || count > header_fields)
            return CSV_FAIL(&table->csv, "the row has %zu fields and the header %zu; %s", count, table->width,
                            count < table->width ? "is the file truncated?"
                                                 : "is there a decimal comma or a lost quote?");
        TRY(on_row(table, context));
    }
}

enum status table_read(const char *path, const struct table_column *columns,
                       enum status (*on_row)(struct table *table, void *context), void *context)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return FAIL(STATUS_USAGE, "cannot read %s: %s", path, strerror(errno));
    struct table table = {.columns = columns};
    enum status status = csv_open(&table.csv, file, path, false);
    if (status == STATUS_OK)
        status = read_header(&table);
    if (status == STATUS_OK)
        status = read_rows(&table, on_row, context);
    csv_close(&table.csv);
    fclose(file);
    return status;
}

const char *table_text(const struct table *table, int column)
{
    const char *field = table->position[column] < 0 ? "" : table->csv.fields[table->position[column]];
    return text_equal(field, "NA") ? "" : csv_unguard(field);
}

enum status table_number(const struct table *table, int column, double *value)
{
    return table_number_from(table, column, 0, value);
}

enum status table_number_from(const struct table *table, int column, double least, double *value)
{
    const char *text = table_text(table, column), *name = table->columns[column].name;
    if (!*text)
        return STATUS_OK;
    char digits[64], *end;
    strncpy(digits, text, sizeof digits - 1);
    digits[sizeof digits - 1] = '\0';
    char *comma = strchr(digits, ',');
    if ((comma || table->csv.separator == ';') && csv_could_be_grouped(text))
        return CSV_FAIL(&table->csv,
                        "%s is '%s', which may have a decimal comma or a thousands separator; save "
                        "numbers with a decimal point and no separators",
                        name, text);
    if (comma)
        *comma = '.';
    double number = strtod(digits, &end);
    if ((size_t)(end - digits) != strlen(text) || !isfinite(number) || number < least || number > fmax(FLT_MAX, -least))
        return CSV_FAIL(&table->csv, "%s is '%s', which is not a plain number of %g or more%s", name,
                        text_cut(text, 40).text, least, comma ? "; save it without thousands separators" : "");
    *value = number;
    return STATUS_OK;
}

enum status table_choice(const struct table *table, int column, const char *const *choices, unsigned *choice)
{
    for (*choice = 0; choices[*choice]; ++*choice)
        if (strcasecmp(choices[*choice], table_text(table, column)) == 0)
            return STATUS_OK;
    return CSV_FAIL(&table->csv, "%s is '%s'; it must be one of %s", table->columns[column].name,
                    text_cut(table_text(table, column), 40).text, text_joined(choices).text);
}
