/* Small string jobs. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Short text returned by value; `text_f(..).text` lasts until the end of the statement. */
struct label {
    char text[256];
};

#define TEXT_SET(array, ...) text_set((array), sizeof(array), __VA_ARGS__)
#define TEXT_APPEND(array, ...) text_set((array) + strlen(array), sizeof(array) - strlen(array), __VA_ARGS__)
/* Appends an item to a list, with `between` in front unless it is the first. */
#define TEXT_JOIN(array, between, ...)                                                                                 \
    (TEXT_APPEND(array, "%s", *(array) ? (between) : ""), TEXT_APPEND(array, __VA_ARGS__))

static inline bool text_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

/* The length of the first `bytes` bytes, without a UTF-8 character that they hold only the start of. */
size_t text_whole_characters(const char *text, size_t bytes);

/* snprintf for text that may be cut, which happens between characters. */
__attribute__((format(printf, 3, 0))) void text_set_va(char *buffer, size_t size, const char *format,
                                                       va_list arguments);
__attribute__((format(printf, 3, 4))) void text_set(char *buffer, size_t size, const char *format, ...);
__attribute__((format(printf, 1, 2))) struct label text_f(const char *format, ...);
__attribute__((format(printf, 1, 2), returns_nonnull)) char *text_new(const char *format, ...);

/* At most so many bytes from the start. A precision in a format would cut inside a character. */
struct label text_cut(const char *text, size_t bytes);

char *text_trim(char *text);
struct label text_lower(const char *text);

/* Replaces control characters, which a terminal would obey, with spaces. */
void text_make_printable(char *text);

/* Letters, digits and single dashes or dots: safe as a file name or in a link. Never empty, never starts with a dot. */
struct label text_slug(const char *text);

/* As one word of a shell command: in single quotes, unless it needs none. The caller frees it. */
char *text_for_shell(const char *text);

/* Whether `item` is in the comma-separated `list`. */
bool text_listed(const char *list, const char *item);

/* The position of `name` in a NULL-terminated array, or -1. */
int text_index(const char *const *names, const char *name);
struct label text_joined(const char *const *names);

/* For people: "2^20", "10^7" or "60000"; "1.25 ms"; "3.5 MiB"; three significant digits with no exponent. */
struct label text_count(double count);
struct label text_duration(double ns);
struct label text_bytes(double bytes);
struct label text_figure(double value);

/* With no more digits than it takes to read the same double back. */
struct label text_shortest(double value);
