/* RFC 4180 tables: written strictly, read as people save them (BOM, any line ending, quotes, blank rows, spaces around
 * fields, and tabs or semicolons in place of commas). */
#pragma once

#include "csv_comments.h"
#include "status.h"

#include <stdbool.h>
#include <stdio.h>

enum { CSV_RECORD_BYTES_MAX = 1 << 20, CSV_FIELDS_MAX = 1 << 14 };
enum { CSV_TITLE_ROWS_MAX = 10 }; /* how far down a header is looked for */

struct csv_reader {
    const char *name; /* for messages */
    long line;        /* where the current record starts */
    size_t count;     /* of fields; 0 at the end of the file */
    char **fields;    /* valid until the next record */
    char separator;
    bool bare; /* no field of the record has quotes, or a space in front */

    FILE *file;
    bool informal;
    struct csv_comments comments;
    long next_line;
    char *record, *block, *next, *end;
};

/* An informal table may also have # comments, and be separated by spaces, and a row of "" is not blank in it. The
 * caller keeps the file, and calls csv_close whatever this returns. */
enum status csv_open(struct csv_reader *reader, FILE *file, const char *name, bool informal);
enum status csv_next(struct csv_reader *reader);
void csv_close(struct csv_reader *reader);

/* Sets a failure that starts with the file and line, and yields STATUS_USAGE. */
#define CSV_FAIL(reader, ...)                                                                                          \
    (failure_set(__VA_ARGS__), FAIL(STATUS_USAGE, "%s:%ld: %s", (reader)->name, (reader)->line, failure_text()))

/* Writes one field and then `after`. Text that a spreadsheet would run as a formula gets an apostrophe in front. */
void csv_write_text(FILE *file, const char *text, char after);

/* The text without that apostrophe. */
const char *csv_unguard(const char *field);

/* Empty, or what R, pandas, a database or a spreadsheet writes for a value that is missing. */
bool csv_is_missing(const char *field);

/* 1,234 or 1.234: a fraction in one country and a thousand in the next. */
bool csv_could_be_grouped(const char *field);
