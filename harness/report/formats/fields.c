#include "fields.h"

#include "harness/base/csv.h"

#include <math.h>
#include <string.h>

/* Of the character that starts here, or 0 if it is not one that both JSON and XML allow. */
static int utf8_length(const unsigned char *text)
{
    static const unsigned least[] = {[2] = 0x80, 0x800, 0x10000};
    int length = *text >= 0xF8 ? 0 : *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : *text >= 0xC0 ? 2 : 0;
    unsigned code = *text & (0x7Fu >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3Fu);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !surrogate && (code | 1) != 0xFFFF ? length : 0;
}

void utf8_write(FILE *out, const char *text, void (*put)(FILE *out, char c))
{
    while (*text) {
        bool ascii = (unsigned char)*text < 0x80;
        int length = ascii ? 0 : utf8_length((const unsigned char *)text);
        if (ascii)
            put(out, *text);
        else if (length)
            fwrite(text, 1, (size_t)length, out);
        else
            fputs("\xEF\xBF\xBD", out);
        text += length ? length : 1;
    }
}

static void put_json(FILE *out, char c)
{
    if (c < ' ')
        fprintf(out, "\\u%04x", c);
    else if (c == '"' || c == '\\')
        fprintf(out, "\\%c", c);
    else
        putc(c, out);
}

/* Writes a truth or a number, and for any other field `otherwise`. */
static void write_plain(FILE *out, const struct field *field, const char *otherwise)
{
    if (field->kind == FIELD_IS_NUMBER && isfinite(field->number))
        fprintf(out, field->format, field->number);
    else
        fputs(field->kind != FIELD_IS_TRUTH ? otherwise : field->number ? "true" : "false", out);
}

void fields_write_header(FILE *out, const struct field *fields, char after)
{
    for (; fields->name; fields++)
        csv_write_text(out, fields->name, (char)(fields[1].name ? ',' : after));
}

void fields_write_row(FILE *out, const struct field *fields, char after)
{
    for (; fields->name; fields++) {
        write_plain(out, fields, "");
        csv_write_text(out, fields->text ? fields->text : "", (char)(fields[1].name ? ',' : after));
    }
}

void fields_write_members(FILE *out, const struct field *fields)
{
    for (; fields->name; fields++) {
        fprintf(out, "\"%s\": ", fields->name);
        if (fields->text) {
            putc('"', out);
            utf8_write(out, fields->text, put_json);
            putc('"', out);
        } else {
            write_plain(out, fields, "null");
        }
        fputs(fields[1].name ? ", " : "", out);
    }
}

void json_start_array(FILE *out, const char *name)
{
    fprintf(out, ", \"%s\": [", name);
}

void json_start_item(FILE *out, size_t position, const struct field *fields)
{
    fputs(position ? ",\n{" : "\n{", out);
    fields_write_members(out, fields);
}
