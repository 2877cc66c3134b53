#include "sheet.h"

#include "harness/base/csv.h"
#include "harness/base/memory.h"
#include "harness/base/text.h"

#include <assert.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/param.h>

enum { PHONE_ROOM = 12, NUMBER_ROOM = 2, TEXT_ROOM = 3 }; /* for a table's columns */

const char *const format_names[] = {"text", "markdown", "csv", NULL};

void sheet_add_heading(struct sheet *sheet, const char *heading, int numeric)
{
    if (numeric && sheet->columns < 64)
        sheet->numeric |= 1ul << sheet->columns;
    sheet->columns++;
    sheet_add(sheet, "%s", heading);
}

void sheet_start(struct sheet *sheet, const char *headings)
{
    *sheet = (struct sheet){0};
    struct label copy = text_f("%s", headings);
    for (char *rest = copy.text, *heading; (heading = strsep(&rest, "|"));)
        sheet_add_heading(sheet, heading + (*heading == '>'), *heading == '>');
}

static char *formatted(const char *format, va_list arguments)
{
    char *text;
    text = memory_checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
    text_make_printable(text);
    return text;
}

void sheet_add(struct sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    APPEND(sheet->cells, sheet->count)->text = formatted(format, arguments);
    va_end(arguments);
}

void sheet_link(struct sheet *sheet, const char *target)
{
    sheet->cells[sheet->count - 1].link = text_new("%s", target);
}

void print_escaped(FILE *out, enum format format, const char *text)
{
    for (const char *c = text; *c; c++) {
        bool inside_word = *c == '_' && c > text && isalnum((unsigned char)c[-1]) && isalnum((unsigned char)c[1]);
        if ((format == FORMAT_HTML && strchr("<>&\"'", *c)) || (format == FORMAT_MARKDOWN && strchr("<>&@", *c)))
            fprintf(out, "&#%d;", *c);
        else if (format == FORMAT_MARKDOWN && strchr("\\`*_[]|~#$!", *c) && !inside_word)
            fprintf(out, "\\%c", *c);
        else
            putc(*c, out);
    }
}

void print_paragraph(FILE *out, enum format format, const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    char *paragraph = formatted(text, arguments);
    va_end(arguments);
    fputs(format == FORMAT_HTML ? "<p>" : "", out);
    print_escaped(out, format, paragraph);
    fputs(format == FORMAT_HTML ? "</p>\n" : format == FORMAT_MARKDOWN ? "\n\n" : "\n", out);
    free(paragraph);
}

static bool is_numeric(const struct sheet *sheet, size_t cell)
{
    return cell % sheet->columns < 64 && sheet->numeric >> cell % sheet->columns & 1;
}

static bool ends_row(const struct sheet *sheet, size_t cell)
{
    return (cell + 1) % sheet->columns == 0;
}

static void print_text(const struct sheet *sheet, FILE *out)
{
    int *widths = memory_zeroed(sheet->columns, sizeof *widths), owed = 0;
    for (size_t i = 0; i < sheet->count; i++)
        widths[i % sheet->columns] = MAX(widths[i % sheet->columns], (int)strlen(sheet->cells[i].text));
    for (size_t i = 0; i < sheet->count; i++) {
        int slack = widths[i % sheet->columns] - (int)strlen(sheet->cells[i].text);
        owed += is_numeric(sheet, i) ? slack : 0;
        if (*sheet->cells[i].text) {
            fprintf(out, "%*s%s", owed, "", sheet->cells[i].text);
            owed = 0;
        }
        owed = ends_row(sheet, i) ? 0 : owed + 2 + (is_numeric(sheet, i) ? 0 : slack);
        fputs(ends_row(sheet, i) ? "\n" : "", out);
    }
    free(widths);
}

static void print_markdown(const struct sheet *sheet, FILE *out)
{
    for (size_t row = 0, rows = sheet_rows(sheet); row <= rows; row++) {
        for (size_t column = 0; column < sheet->columns; column++) {
            fputs("| ", out);
            print_escaped(out, FORMAT_MARKDOWN, sheet->cells[row * sheet->columns + column].text);
            putc(' ', out);
        }
        for (size_t column = 0; row == 0 && column < sheet->columns; column++)
            fprintf(out, "%s|%s", column ? "" : "|\n", is_numeric(sheet, column) ? "--:" : "---");
        fputs("|\n", out);
    }
    putc('\n', out);
}

static void print_html(const struct sheet *sheet, FILE *out)
{
    /* A phone shows each row of a wide table as a paragraph, in which each cell but a leading name repeats its
     * heading. */
    size_t rows = sheet_rows(sheet), room = 0;
    for (size_t column = 0; column < sheet->columns; column++)
        room += is_numeric(sheet, column) ? NUMBER_ROOM : TEXT_ROOM;
    bool wide = room > PHONE_ROOM;
    fprintf(out, "<div class=\"sheet%s\"><table>\n", wide ? " wide" : "");
    for (size_t row = 0; row <= rows; row++) {
        const char *tag = row ? "td" : "th";
        fputs("<tr>", out);
        for (size_t column = 0; column < sheet->columns; column++) {
            const struct sheet_cell *cell = &sheet->cells[row * sheet->columns + column];
            fprintf(out, "<%s%s", tag, is_numeric(sheet, column) ? " class=\"n\"" : "");
            if (wide && row && (column || is_numeric(sheet, column)) && *cell->text) {
                fputs(" title=\"", out);
                print_escaped(out, FORMAT_HTML, sheet->cells[column].text);
                putc('"', out);
            }
            putc('>', out);
            if (cell->link)
                fprintf(out, "<a href=\"%s\">", cell->link);
            print_escaped(out, FORMAT_HTML, cell->text);
            fprintf(out, "%s</%s>", cell->link ? "</a>" : "", tag);
        }
        fputs("</tr>\n", out);
    }
    fputs("</table></div>\n", out);
}

/* Numeric columns hold only the program's own numbers, whose minus signs must not be guarded. */
static void print_csv(const struct sheet *sheet, FILE *out)
{
    for (size_t i = 0; i < sheet->count; i++)
        if (is_numeric(sheet, i))
            fprintf(out, "%s%c", sheet->cells[i].text, ends_row(sheet, i) ? '\n' : ',');
        else
            csv_write_text(out, sheet->cells[i].text, ends_row(sheet, i) ? '\n' : ',');
}

void sheet_finish(struct sheet *sheet, FILE *out, enum format format)
{
    static void (*const printers[])(const struct sheet *, FILE *) = {[FORMAT_TEXT] = print_text,
                                                                     [FORMAT_MARKDOWN] = print_markdown,
                                                                     [FORMAT_CSV] = print_csv,
                                                                     [FORMAT_HTML] = print_html};
    assert(sheet->columns > 0 && printers[format]);
    if (sheet_rows(sheet) || format == FORMAT_CSV)
        printers[format](sheet, out);
    sheet_free(sheet);
}

void sheet_free(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->count; i++) {
        free(sheet->cells[i].text);
        free(sheet->cells[i].link);
    }
    free(sheet->cells);
}
