/* Whether a # in an informal table starts a comment or is data. What could be a row, or a value, is data. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct row_shape {
    size_t fields;
    uint64_t numbers; /* a bit for each of the first fields that is one, or stands for a bad one */
    uint64_t missing; /* likewise, for each that holds no value */
};

struct csv_comments {
    char separator;
    struct row_shape model; /* of the first line that is surely a row */
    size_t width;           /* of the last row; 0 above the table */
    bool under_number;      /* that row starts with a number */
    char *last_above;       /* the last comment above the table that says anything, or NULL */
};

/* The first line of `text` that is neither blank nor starts with #; failing that, the last line. */
const char *csv_comments_model(const char *text);

/* Before the separator is known: whether `at` is a # that stands apart, or follows at most a number on its line. */
bool csv_comments_could_start(const char *line, const char *at);

/* All of these take text that goes on to the end of its line or a NUL. */
struct row_shape csv_comments_shape(const char *line, char separator);

/* `line` starts with #. */
bool csv_comments_is_line(const struct csv_comments *comments, const char *line);

/* `rest` starts with a # that follows so many whole fields and then the `length` bytes of `field`. */
bool csv_comments_is_rest(const struct csv_comments *comments, const char *rest, size_t fields, const char *field,
                          size_t length);
