#include "text.h"

#include "memory.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

size_t text_whole_characters(const char *text, size_t bytes)
{
    for (size_t back = 1; back <= 3 && back <= bytes; back++) {
        unsigned char c = (unsigned char)text[bytes - back];
        size_t needed = c >= 0xF0 ? 4 : c >= 0xE0 ? 3 : c >= 0xC0 ? 2 : 1;
        if ((c & 0xC0) != 0x80)
            return needed > back ? bytes - back : bytes;
    }
    return bytes;
}

void text_set_va(char *buffer, size_t size, const char *format, va_list arguments)
{
    if (vsnprintf(buffer, size, format, arguments) >= (int)size)
        buffer[text_whole_characters(buffer, size - 1)] = '\0';
}

void text_set(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_set_va(buffer, size, format, arguments);
    va_end(arguments);
}

struct label text_f(const char *format, ...)
{
    struct label label;
    va_list arguments;
    va_start(arguments, format);
    text_set_va(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

struct label text_cut(const char *text, size_t bytes)
{
    struct label label;
    text_set(label.text, MIN(bytes + 1, sizeof label.text), "%s", text);
    return label;
}

char *text_new(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return memory_checked(length < 0 ? NULL : text);
}

char *text_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text;
}

struct label text_lower(const char *text)
{
    struct label lower = text_f("%s", text);
    for (char *c = lower.text; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

void text_make_printable(char *text)
{
    for (; *text; text++)
        if (iscntrl((unsigned char)*text))
            *text = ' ';
}

struct label text_slug(const char *text)
{
    struct label slug = {""};
    size_t length = 0;
    for (; *text && length < 120; text++) {
        if (isalnum((unsigned char)*text) || (length && (*text == '.' || *text == '_')))
            slug.text[length++] = *text;
        else if (length && slug.text[length - 1] != '-')
            slug.text[length++] = '-';
    }
    if (length && slug.text[length - 1] == '-')
        slug.text[--length] = '\0';
    return length ? slug : text_f("unnamed");
}

char *text_for_shell(const char *text)
{
    if (*text && !text[strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=.,/:")])
        return text_new("%s", text);
    char *quoted = memory_zeroed(4 * strlen(text) + 3, 1), *end = stpcpy(quoted, "'");
    for (; *text; text++)
        end = *text == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, text, 1);
    *end = '\'';
    return quoted;
}

bool text_listed(const char *list, const char *item)
{
    for (size_t length;; list += length + 1) {
        length = strcspn(list, ",");
        if (length == strlen(item) && strncmp(list, item, length) == 0)
            return true;
        if (!list[length])
            return false;
    }
}

int text_index(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (text_equal(names[i], name))
            return i;
    return -1;
}

struct label text_joined(const char *const *names)
{
    struct label joined = {""};
    for (int i = 0; names[i]; i++)
        TEXT_JOIN(joined.text, ", ", "%s", names[i]);
    return joined;
}

struct label text_count(double count)
{
    if (count > 65536 && count == exp2(round(log2(count))))
        return text_f("2^%.0f", log2(count));
    if (count >= 1e6 && count == pow(10, round(log10(count))))
        return text_f("10^%.0f", log10(count));
    return text_f("%.12g", count);
}

struct label text_figure(double value)
{
    double size = fabs(value);
    return size >= 99.95 || size == 0 ? text_f("%.0f", value)
                                      : text_f("%.*f", (int)fmin(2 - floor(log10(size * 1.0005)), 9), value);
}

struct label text_shortest(double value)
{
    struct label text = text_f("%.9g", value);
    for (int digits = 15; digits <= 17 && strtod(text.text, NULL) != value; digits++)
        text = text_f("%.*g", digits, value);
    return text;
}

static struct label with_unit(double value, double step, const char *const units[4])
{
    int unit = 0;
    for (; unit < 3 && value >= step; unit++)
        value /= step;
    return text_f("%s %s", value == floor(value) ? text_f("%.0f", value).text : text_figure(value).text, units[unit]);
}

struct label text_duration(double ns)
{
    return with_unit(ns, 1000, (const char *const[]){"ns", "us", "ms", "s"});
}

struct label text_bytes(double bytes)
{
    return with_unit(bytes, 1024, (const char *const[]){"B", "KiB", "MiB", "GiB"});
}
