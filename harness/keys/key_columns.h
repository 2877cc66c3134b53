/* Which rows of a table are its title and header, and which columns were asked for. */
#pragma once

#include "harness/base/csv.h"
#include "key_reader.h"

/* Tells the user of a guess. */
#define KEY_NOTE(name, line, format, ...) fprintf(stderr, "%s:%ld: " format "\n", name, line, __VA_ARGS__)

/* Finds each of the reader's columns. Takes the table from its first row to its first row of values. */
enum status key_columns_find(const struct key_reader *reader, struct csv_reader *csv, size_t *columns);

/* The number of fields, without the empty ones at the end. */
static inline size_t key_columns_filled(const struct csv_reader *csv)
{
    size_t count = csv->count;
    while (count && !*csv->fields[count - 1])
        count--;
    return count;
}

struct label key_columns_text(const struct csv_reader *csv, const char *between);

/* Whether the field is a word, and not a number or what stands for a bad one. */
bool key_columns_could_be_name(const char *field);
