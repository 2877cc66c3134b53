/* Named values, listed once and written as a row of CSV or as the members of a JSON object. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct field {
    const char *name;
    enum { FIELD_IS_TEXT, FIELD_IS_NUMBER, FIELD_IS_TRUTH } kind;
    const char *text; /* NULL is an empty field, or null */
    double number;    /* so is NAN */
    const char *format;
};

#define TEXT_FIELD(name, value) ((struct field){name, FIELD_IS_TEXT, .text = (value)})
#define NUMBER_FIELD(name, how, value)                                                                                 \
    ((struct field){name, FIELD_IS_NUMBER, .number = (double)(value), .format = (how)})
#define TRUTH_FIELD(name, value) ((struct field){name, FIELD_IS_TRUTH, .number = (value)})

/* A list of fields ends with one that has no name. */
#define FIELDS(...) ((const struct field[]){__VA_ARGS__, {0}})

/* The names or the values, and then `after`. */
void fields_write_header(FILE *out, const struct field *fields, char after);
void fields_write_row(FILE *out, const struct field *fields, char after);

/* `"name": value, ...` with no braces. */
void fields_write_members(FILE *out, const struct field *fields);

/* Starts a member whose value is an array; each of its objects, which the caller ends with a brace. */
void json_start_array(FILE *out, const char *name);
void json_start_item(FILE *out, size_t position, const struct field *fields);

/* Copies text, with each ASCII character written by `put`, and U+FFFD for bytes that are not UTF-8. */
void utf8_write(FILE *out, const char *text, void (*put)(FILE *out, char c));
