#include "csv.h"

#include "memory.h"
#include "text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum { BLOCK_BYTES = 1 << 16 };

#define NUL_BYTE "there is a NUL byte: the file is binary, damaged or UTF-16"
#define STRAY_QUOTE "remove the quote, or double it and put its field in quotes"

static int peek(struct csv_reader *reader)
{
    if (reader->next == reader->end) {
        reader->next = reader->block;
        reader->end = reader->block + fread(reader->block, 1, BLOCK_BYTES, reader->file);
        *reader->end = '\0';
        if (reader->next == reader->end)
            return EOF;
    }
    return (unsigned char)*reader->next;
}

/* The text from the character just taken. It reaches the end of the line, unless that is very long. */
static const char *look_ahead(struct csv_reader *reader)
{
    size_t left = (size_t)(reader->end - reader->next) + 1;
    if (left < BLOCK_BYTES / 2 && !strpbrk(reader->next, "\r\n")) {
        memmove(reader->block, reader->next - 1, left);
        reader->next = reader->block + 1;
        reader->end = reader->block + left + fread(reader->block + left, 1, BLOCK_BYTES - left, reader->file);
        *reader->end = '\0';
    }
    return reader->next - 1;
}

/* Any line ending comes out as '\n'. */
static inline int take(struct csv_reader *reader)
{
    int c = reader->next < reader->end ? (unsigned char)*reader->next : peek(reader);
    reader->next += c != EOF;
    if (c != '\n' && c != '\r')
        return c;
    if (c == '\r' && peek(reader) == '\n')
        reader->next++;
    reader->next_line++;
    return '\n';
}

/* The likeliest separator of the first line that has one. Commas rank last, as they also occur inside numbers. */
static char guess_separator(const char *text, bool informal)
{
    static const char candidates[] = "\t;,";
    const char *best = NULL;
    const char *line = text;
    for (bool quoted = false; *text; text++) {
        quoted ^= *text == '"' && (quoted || text == line || strchr("\t;, \"", text[-1])); /* not the one in 5" */
        line = *text == '\n' || *text == '\r' ? text + 1 : line;
        if (!quoted && informal && csv_comments_could_start(line, text))
            text += strcspn(text, "\r\n") - 1;
        else if (!quoted && best && (*text == '\n' || *text == '\r'))
            break;
        else if (!quoted && (*text != '\t' || text[strspn(text, " \t")] > '\r')) { /* not a trailing tab */
            const char *found = strchr(candidates, *text);
            best = found && (!best || found < best) ? found : best;
        }
    }
    return (char)(best ? *best : informal ? ' ' : ',');
}

enum status csv_open(struct csv_reader *reader, FILE *file, const char *name, bool informal)
{
    *reader = (struct csv_reader){.name = name, .line = 1, .file = file, .informal = informal, .next_line = 1};
    reader->next = reader->end = reader->block = memory_zeroed(BLOCK_BYTES + 1, 1);
    reader->record = memory_checked(malloc(CSV_RECORD_BYTES_MAX));
    reader->fields = memory_checked(malloc(CSV_FIELDS_MAX * sizeof *reader->fields));
    peek(reader);
    if (strncmp(reader->next, "\xFF\xFE", 2) == 0 || strncmp(reader->next, "\xFE\xFF", 2) == 0)
        return CSV_FAIL(reader, "the file is UTF-16; save it as UTF-8");
    if (strncmp(reader->next, "\xEF\xBB\xBF", 3) == 0)
        reader->next += 3;
    if (strncmp(reader->next, "sep=", 4) == 0 && reader->next[4]) { /* Excel's hint */
        reader->separator = reader->next[4];
        reader->next += 5;
    }
    const char *model = informal ? csv_comments_model(reader->next) : reader->next;
    if (!reader->separator)
        reader->separator = guess_separator(model + (model[0] == '#' && model[1] != ' '), informal);
    reader->comments = (struct csv_comments){reader->separator, .model = csv_comments_shape(model, reader->separator)};
    return STATUS_OK;
}

void csv_close(struct csv_reader *reader)
{
    free(reader->block);
    free(reader->record);
    free(reader->fields);
    free(reader->comments.last_above);
}

static bool is_padding(const struct csv_reader *reader, int c)
{
    return c == ' ' || (c == '\t' && reader->separator != '\t');
}

/* After a '#', which would follow the text from `field` to `end`. */
static bool starts_comment(struct csv_reader *reader, const char *field, const char *end)
{
    struct csv_comments *comments = &reader->comments;
    if (memrchr(field, '#', (size_t)(end - field))) /* only a field's first can, which keeps the time linear */
        return false;
    const char *text = look_ahead(reader);
    if (reader->count || end > field)
        return csv_comments_is_rest(comments, text, reader->count, field, (size_t)(end - field));
    if (!csv_comments_is_line(comments, text))
        return false;
    size_t length = strcspn(text, "\r\n");
    if (!comments->width && length > strspn(text, "# ")) {
        free(comments->last_above);
        comments->last_above = text_new("%.*s", (int)length, text);
    }
    return true;
}

/* Most fields are plain characters and then a separator or a newline; this reads those, and leaves any other alone. */
static inline bool read_plain_field(struct csv_reader *reader, char **cursor, int *after)
{
    char *at = reader->next, *out = *cursor, separator = reader->separator;
    if (out - reader->record >= CSV_RECORD_BYTES_MAX - 2 * BLOCK_BYTES)
        return false;
    while (*at > '#' && *at != separator) /* the NUL after the block stops this */
        *out++ = *at++;
    at += at[0] == '\r' && at[1] == '\n';
    if (*at != separator && *at != '\n')
        return false;
    reader->next = at + 1;
    reader->next_line += *at == '\n';
    *out = '\0';
    *cursor = out + 1;
    *after = (unsigned char)*at;
    return true;
}

/* A quoted field may hold line ends. But one that goes on after its closing quote began with a stray one, and so did
 * one that also holds tabs in a table of tabs, which most programs write without any quoting. */
static enum status swallowed_rows(const struct csv_reader *reader, long last_line)
{
    return CSV_FAIL(reader, "a quote makes one field of the rows up to line %ld; " STRAY_QUOTE, last_line);
}

/* Copies a field to *cursor, and leaves in *after the character that ended it. *filled: it counts even if empty. */
static enum status read_field(struct csv_reader *reader, char **cursor, int *after, bool *filled)
{
    char *out = *cursor, *kept = out, *limit = reader->record + CSV_RECORD_BYTES_MAX - 2;
    int c = take(reader);
    reader->bare &= c != '"' && !is_padding(reader, c);
    while (is_padding(reader, c))
        c = take(reader);
    bool quoted = c == '"', spans_lines = false;
    *filled = quoted && reader->informal;
    if (quoted)
        c = take(reader);
    for (; quoted || (c != reader->separator && c != '\n' && c != EOF); c = take(reader)) {
        if (c == '#' && !quoted && reader->informal && starts_comment(reader, *cursor, out))
            break;
        if (c == EOF)
            return CSV_FAIL(reader, "a quote is never closed; unless the file is truncated, " STRAY_QUOTE);
        if (c == '\0')
            return CSV_FAIL(reader, NUL_BYTE);
        if (out >= limit)
            return CSV_FAIL(reader, "%s",
                            quoted ? "a quote is not closed within 1 MiB; " STRAY_QUOTE
                                   : "the row is longer than 1 MiB");
        spans_lines |= c == '\n';
        if (spans_lines && !quoted && !is_padding(reader, c))
            return swallowed_rows(reader, reader->next_line);
        if (quoted && c == '"') {
            quoted = peek(reader) == '"';
            if (!quoted)
                continue;
            take(reader);
        }
        *out++ = (char)c;
        if (quoted || !is_padding(reader, c))
            kept = out;
    }
    *kept = '\0';
    if (spans_lines && reader->informal && reader->separator == '\t' && strchr(*cursor, '\t'))
        return swallowed_rows(reader, reader->next_line - (c == '\n'));
    *cursor = kept + 1;
    *after = c;
    return STATUS_OK;
}

enum status csv_next(struct csv_reader *reader)
{
    for (bool blank = true; blank;) {
        reader->count = 0;
        if (reader->next == reader->end && peek(reader) == EOF)
            return ferror(reader->file) ? CSV_FAIL(reader, "cannot read: %s", strerror(errno)) : STATUS_OK;
        reader->line = reader->next_line;
        reader->bare = true;
        char *cursor = reader->record;
        int after;
        do {
            char *field = cursor;
            if (reader->count == CSV_FIELDS_MAX || cursor >= reader->record + CSV_RECORD_BYTES_MAX - 2)
                return CSV_FAIL(reader, "the row has more than %d fields or 1 MiB; a list needs a line for each value",
                                CSV_FIELDS_MAX);
            bool filled = false;
            if (!read_plain_field(reader, &cursor, &after))
                TRY(read_field(reader, &cursor, &after, &filled));
            filled |= *field != '\0';
            blank &= !filled;
            if (filled || reader->separator != ' ')
                reader->fields[reader->count++] = field;
        } while (after == reader->separator);
        while (after != '\n' && after != EOF)
            if (!(after = take(reader))) /* it may have cut a row down to what looked like a comment */
                return CSV_FAIL(reader, NUL_BYTE);
    }
    reader->comments.width = reader->count;
    reader->comments.under_number = isdigit((unsigned char)reader->fields[0][*reader->fields[0] == '-']);
    return STATUS_OK;
}

static bool needs_guard(const char *text)
{
    text += strspn(text, "' ");
    return *text && strchr("=+-@\t\r", *text);
}

void csv_write_text(FILE *file, const char *text, char after)
{
    size_t length = strlen(text);
    bool quoted = text[strcspn(text, "\",;\t\r\n")] || (length && (text[0] == ' ' || text[length - 1] == ' '));
    fputs(quoted ? "\"" : "", file);
    fputs(needs_guard(text) ? "'" : "", file);
    for (; *text; text++) {
        if (*text == '"')
            putc('"', file);
        putc(*text, file);
    }
    fputs(quoted ? "\"" : "", file);
    putc(after, file);
}

const char *csv_unguard(const char *field)
{
    return field + (*field == '\'' && needs_guard(field));
}

bool csv_is_missing(const char *field)
{
    return !*field || text_listed("na,<na>,n/a,#n/a,nan,nat,null,\\n,none", text_lower(field).text);
}

bool csv_could_be_grouped(const char *text)
{
    size_t before = strspn(text, "0123456789");
    return before >= 1 && before <= 3 && text[0] != '0' && (text[before] == ',' || text[before] == '.') &&
           strspn(text + before + 1, "0123456789") == 3 && !text[before + 4];
}
