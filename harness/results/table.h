/* A results file as rows of named columns. */
#pragma once

#include "harness/base/csv.h"

enum { TABLE_COLUMNS_MAX = 64 };

struct table_column {
    const char *name;
    bool required;
};

struct table {
    struct csv_reader csv;
    const struct table_column *columns;
    int position[TABLE_COLUMNS_MAX]; /* of each column in the file; -1 if absent */
    size_t width;
};

/* Calls on_row for each row under the header. `columns` ends with one that has no name. */
enum status table_read(const char *path, const struct table_column *columns,
                       enum status (*on_row)(struct table *table, void *context), void *context);

/* "" for an absent column, and for NA, which is how R saves an empty field. */
const char *table_text(const struct table *table, int column);

/* A finite number, not negative. An empty field leaves *value alone. It must fit a float, or be as large as
 * `least` at most. */
enum status table_number(const struct table *table, int column, double *value);
enum status table_number_from(const struct table *table, int column, double least, double *value);

/* The position of the field among `choices`. */
enum status table_choice(const struct table *table, int column, const char *const *choices, unsigned *choice);
