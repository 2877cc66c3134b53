/* A results file as rows of named columns. */
#pragma once

#include "csv.h"

enum { TABLE_COLUMNS_MAX = 40 };

struct table {
    struct csv_reader csv;
    const char *const *names;
    int position[TABLE_COLUMNS_MAX]; /* of each name in the file; -1 if absent */
    size_t width;
};

/* Calls on_row for each row under the header. `names` ends with NULL; the first `required` must be in the file. */
enum status table_read(const char *path, const char *const *names, int required,
                       enum status (*on_row)(struct table *table, void *context), void *context);

/* "" for an absent column. */
const char *table_text(const struct table *table, int column);

/* A finite number, not negative. An empty field leaves *value alone. */
enum status table_number(const struct table *table, int column, double *value);

/* The position of the field among `choices`. */
enum status table_choice(const struct table *table, int column, const char *const *choices, int *choice);
