/* A table that is filled once and printed for a terminal, as Markdown or as HTML. Cells are always plain text. */
#pragma once

#include <stdio.h>

enum format { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_JSON, FORMAT_JUNIT, FORMAT_HTML };

extern const char *const format_names[]; /* of those that the command line offers */

struct sheet {
    size_t columns, count;
    struct sheet_cell {
        char *text, *link; /* the link may be NULL */
    } * cells;
    unsigned long numeric; /* a bit for each right-aligned column */
};

/* `headings` is separated by '|'; a heading that starts with '>' is right-aligned. */
void sheet_start(struct sheet *sheet, const char *headings);
void sheet_add_heading(struct sheet *sheet, const char *heading, int numeric);
__attribute__((format(printf, 2, 3))) void sheet_add(struct sheet *sheet, const char *format, ...);

/* In HTML, makes the last cell a link. The target is made of slugs. */
void sheet_link(struct sheet *sheet, const char *target);

static inline size_t sheet_rows(const struct sheet *sheet)
{
    return sheet->count / sheet->columns - 1;
}

/* Prints the sheet, unless it has no rows, and frees it. */
void sheet_finish(struct sheet *sheet, FILE *out, enum format format);
void sheet_free(struct sheet *sheet);

/* Text that means nothing special in the format. */
void print_escaped(FILE *out, enum format format, const char *text);
__attribute__((format(printf, 3, 4))) void print_paragraph(FILE *out, enum format format, const char *text, ...);
