#include "csv_comments.h"

#include "csv.h"
#include "text.h"

#include <ctype.h>

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"

static bool ends_line(char c)
{
    return !c || c == '\n' || c == '\r';
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool is_number(const char *field, size_t length)
{
    bool digit = false;
    for (const char *c = field; c < field + length; c++) {
        digit |= isdigit((unsigned char)*c) != 0;
        if (!strchr(digit ? "0123456789 \t\"+-.,eE" : " \"+-.", *c))
            return false;
    }
    return digit;
}

static size_t word_length(const char *text, char separator)
{
    return strcspn(text, (char[]){'\r', '\n', ' ', '\t', separator, '\0'});
}

/* A spreadsheet's #N/A, #REF! or #NAME?, in any language. */
static bool is_error_value(const char *hash, char separator)
{
    struct label word = text_f("%.*s", (int)word_length(hash + 1, separator), hash + 1);
    size_t length = strlen(word.text);
    bool capitals = length > 3 && !strpbrk(word.text, LOWER_CASE "#");
    return (capitals && strchr("!?", word.text[length - 1])) ||
           text_listed("N/A,N/B,N/D,NV,I/T,Н/Д,GETTING_DATA,Error", word.text);
}

bool csv_comments_could_start(const char *line, const char *at)
{
    return *at == '#' && (is_blank(at[1]) || line + strspn(line, "0123456789+-.eE \t") == at);
}

const char *csv_comments_model(const char *text)
{
    const char *last = text;
    for (const char *line = text; *(line += strspn(line, " \t\r\n"));) {
        if (*line != '#')
            return line;
        const char *end = line + strcspn(line, "\r\n");
        last = *end || last == text ? line : last; /* the text may stop in the middle of a line */
        line = end;
    }
    return last;
}

struct row_shape csv_comments_shape(const char *line, char separator)
{
    struct row_shape shape = {0};
    const char *field = line;
    for (bool quoted = false;; line++) {
        quoted ^= *line == '"';
        if (!ends_line(*line) && (quoted || *line != separator))
            continue;
        size_t length = (size_t)(line - field);
        bool bad_number = (*field == '#' && is_error_value(field, separator)) || (length == 2 && *field == '"');
        if (shape.fields < 64 && (bad_number || is_number(field, length)))
            shape.numbers |= (uint64_t)1 << shape.fields;
        if (shape.fields < 64 && (length || separator != ' ') &&
            csv_is_missing(text_f("%.*s", (int)length, field).text))
            shape.missing |= (uint64_t)1 << shape.fields;
        shape.fields += length || separator != ' ';
        if (ends_line(*line))
            return shape;
        field = line + 1;
    }
}

/* As in "# a remark", which no value looks like. */
static bool stands_apart(const char *hash)
{
    return is_blank(hash[1]) || ends_line(hash[1]);
}

/* Only the first row of a table without a header can be data here, and it must be shaped like the others. */
static bool is_comment_above(const struct csv_comments *comments, const char *line, struct row_shape shape)
{
    uint64_t unlike = (shape.numbers ^ comments->model.numbers) & ~(shape.missing | comments->model.missing);
    return stands_apart(line) || !shape.numbers || unlike || shape.fields != comments->model.fields;
}

/* With one value a line, a lone word such as #12, #ff0000 or #### may be what became of one. #remark and #--- are not.
 */
static bool is_comment_in_list(const struct csv_comments *comments, const char *line)
{
    size_t word = word_length(line, comments->separator);
    bool several_words = !ends_line(line[word + strspn(line + word, " \t")]);
    bool remark = strcspn(line, LOWER_CASE "\r\n") < word && strcspn(line, "0123456789!?\r\n") >= word;
    return stands_apart(line) || several_words || remark || strspn(line + 1, "-=*") > 1;
}

/* Between spaces any remark has fields, so their number says little. */
static bool is_comment_between_spaces(const struct csv_comments *comments, const char *line, struct row_shape shape)
{
    int signs = stands_apart(line) + comments->under_number + !shape.numbers;
    return shape.fields != comments->width || signs >= 2;
}

static bool is_comment_between_separators(const struct csv_comments *comments, const char *line, struct row_shape shape)
{
    if (shape.fields != comments->width) /* a bad row must be an error, unless it is plainly a remark */
        return shape.fields == 1 || stands_apart(line);
    bool prose = is_blank(strchr(line, comments->separator)[1]);
    return stands_apart(line) && !shape.numbers && (prose || comments->under_number);
}

bool csv_comments_is_line(const struct csv_comments *comments, const char *line)
{
    bool spaces = comments->separator == ' ';
    struct row_shape shape = csv_comments_shape(line, comments->separator);
    if (is_error_value(line, comments->separator))
        return false;
    if (!comments->width)
        return is_comment_above(comments, line, shape);
    if (comments->width == 1 && (spaces || shape.fields == 1))
        return is_comment_in_list(comments, line);
    return spaces ? is_comment_between_spaces(comments, line, shape)
                  : is_comment_between_separators(comments, line, shape);
}

/* A comment may end a row that is complete without it. After a word it stays part of that field, as in "item # 3". */
bool csv_comments_is_rest(const struct csv_comments *comments, const char *rest, size_t fields, const char *field,
                          size_t length)
{
    bool after_number = is_number(field, length);
    if ((length && !after_number) || is_error_value(rest, comments->separator))
        return false;
    if (comments->separator == ' ')
        return stands_apart(rest) || fields + after_number >= comments->width;
    return after_number && is_blank(rest[1]) && fields + 1 >= comments->width;
}
