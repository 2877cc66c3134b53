/* The numbers of one column of text, however they are spelled: 7, +7, 7.0, 7,0, 7e0 or TRUE. */
#pragma once

#include "value_store.h"

struct number_column {
    struct value_store *store;
    bool chosen; /* by an option */
    char separator;
    bool saw_plain; /* an integer without a mark */
    /* For the point and the comma: 1,234 is a fraction only if the column also has the like of 1,5. */
    struct decimal_mark {
        bool proven;
        long doubtful_line;
        struct label doubtful;
    } marks[2];
};

/* Adds the field's value to the store. The failure text leaves the place to the caller. */
enum status key_number_add(struct number_column *column, const char *field, long line);

/* After the last row: fails, with its place, for a number that is still ambiguous. */
enum status key_number_finish(const struct number_column *column, const char *file_name, bool between_commas);
