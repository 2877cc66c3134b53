#include "key_number.h"

#include "harness/base/csv.h"
#include "harness/base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

enum { EXACT_DIGITS_MAX = 18 }; /* always fit an int64_t */

/* As far as the column has shown. */
static bool holds_integers(const struct value_store *store)
{
    return !store->takes_fractions || (store->undecided && !store->saw_fraction);
}

static const char *remedy_for(const struct value_store *store, const char *field)
{
    if (*field == '#')
        return "correct or remove the row, or if it is a comment, move it to the top";
    if (strpbrk(field, "0123456789") && !isalpha((unsigned char)*field))
        return "write numbers in plain ASCII, without units, brackets or thousands separators";
    if (store->role == STORE_WEIGHTS)
        return "correct it, or choose another --weight-column";
    if (store->role == STORE_EDGES)
        return "correct it; a bin without an end has the edge -inf or inf";
    if (store->request->nonzero)
        return "correct it, or choose another --column";
    return !holds_integers(store)
               ? "correct it (an empty field or NA is a miss), or choose another --column"
               : "number the keys from 0, choose another --column, or count the file's bytes with --key-format u8";
}

static enum status not_a_number(const struct number_column *column, const char *field)
{
    const struct value_store *store = column->store;
    struct label shown = text_cut(field, 40);
    text_make_printable(shown.text);
    struct label title =
        text_f(". If the table has a title above it, give its column's name with %s", value_store_column_flag(store));
    const char *hint = !store->count && !column->chosen && store->role != STORE_EDGES ? title.text : "";
    bool could_be_miss = store->role == STORE_KEYS && !store->request->nonzero;
    if (csv_is_missing(field))
        return FAIL(STATUS_USAGE, "the %s is missing%s; fill it in or remove the row%s%s", value_store_noun(store),
                    *field ? text_f(" ('%s')", shown.text).text : "",
                    could_be_miss ? ", or give --counters K or --range LOW,HIGH, which make it a miss" : "", hint);
    return FAIL(STATUS_USAGE, "'%s' is not %s; %s%s", shown.text, holds_integers(store) ? "an integer" : "a number",
                remedy_for(store, field), hint);
}

static enum status ambiguous(const struct value_store *store, const char *field)
{
    return FAIL(STATUS_USAGE, "'%s' may be a fraction or have a thousands separator; save %ss %s", field,
                value_store_noun(store),
                store->takes_fractions && !store->undecided ? "with decimal points, between commas or tabs"
                : store->role == STORE_KEYS ? "as plain integers, or if they are floats, give --key-type f64"
                                            : "as plain integers, or give --weights f64");
}

/* Where a point separates thousands, tables are saved with semicolons. */
static bool points_are_decimal(const struct number_column *column)
{
    return column->separator != ';';
}

static enum status weigh_decimal_mark(struct number_column *column, const char *field, bool comma, long line)
{
    struct decimal_mark *mark = &column->marks[comma];
    if (mark->proven || (!comma && !strchr(field, '.')))
        return STATUS_OK;
    bool doubtful = csv_could_be_grouped(field + (*field == '-' || *field == '+'));
    if (!column->store->takes_fractions)
        return doubtful ? ambiguous(column->store, field) : STATUS_OK;
    mark->proven = !doubtful || (!comma && points_are_decimal(column) && !column->store->undecided);
    if (!mark->proven && !mark->doubtful_line)
        *mark = (struct decimal_mark){false, line, text_f("%s", field)};
    return STATUS_OK;
}

static enum status add_real(struct number_column *column, const char *field, long line)
{
    struct value_store *store = column->store;
    const char *comma = strchr(field, ','), *number = field;
    TRY(weigh_decimal_mark(column, field, comma, line));
    struct label pointed;
    if (comma && strlen(field) < sizeof pointed.text) {
        pointed = text_f("%s", field);
        pointed.text[comma - field] = '.';
        number = pointed.text;
    }
    char *end;
    errno = 0;
    double real = strtod(number, &end);
    if (end == number || *end || strpbrk(field, "xX") || (!store->takes_fractions && !errno && !isfinite(real)))
        return not_a_number(column, field);
    if (errno == ERANGE && (real == 0 || isinf(real)))
        return FAIL(STATUS_USAGE, "'%s' is too large or too small for a float; scale the values",
                    text_cut(field, 40).text);
    enum status status = store->add(store, (struct value){VALUE_REAL, .real = real});
    const struct decimal_mark *mark = &column->marks[comma != NULL];
    return status != STATUS_OK && mark->doubtful_line && !mark->proven ? ambiguous(store, mark->doubtful.text) : status;
}

/* False unless the digits are an integer of up to 64 bits. */
static bool parse_long_integer(const char *digits, bool negative, struct value *value)
{
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, 10);
    *value = (struct value){!negative && magnitude > INT64_MAX ? VALUE_LARGE : VALUE_INTEGER,
                            .large = negative ? -magnitude : magnitude};
    return !*end && !errno && (!negative || magnitude <= (uint64_t)INT64_MAX + 1);
}

enum status key_number_add(struct number_column *column, const char *field, long line)
{
    const char *digits = field + (*field == '-' || *field == '+');
    int64_t magnitude = 0;
    size_t length = 0;
    for (; length < EXACT_DIGITS_MAX && digits[length] >= '0' && digits[length] <= '9'; length++)
        magnitude = 10 * magnitude + (digits[length] - '0');
    struct value whole = {.integer = *field == '-' ? -magnitude : magnitude};
    if ((length && !digits[length]) ||
        (length == EXACT_DIGITS_MAX && parse_long_integer(digits, *field == '-', &whole))) {
        column->saw_plain = true;
        return column->store->add(column->store, whole);
    }
    if (!length && (strcasecmp(field, "true") == 0 || strcasecmp(field, "false") == 0))
        return column->store->add(column->store, (struct value){.integer = strcasecmp(field, "true") == 0});
    if (!length && column->store->takes_missing && csv_is_missing(field))
        return column->store->add(column->store, (struct value){VALUE_REAL, .real = NAN});
    return add_real(column, field, line);
}

enum status key_number_finish(const struct number_column *column, const char *file_name, bool between_commas)
{
    /* Keys with points between their thousands would not stand between commas, and some would be below 1000. */
    bool fractions =
        points_are_decimal(column) && column->store->saw_fraction && (between_commas || !column->saw_plain);
    for (const struct decimal_mark *mark = column->marks; mark < column->marks + LENGTH(column->marks); mark++)
        if (mark->doubtful_line && !mark->proven && !(mark == column->marks && fractions)) {
            enum status status = ambiguous(column->store, mark->doubtful.text);
            return FAIL(status, "%s:%ld: %s", file_name, mark->doubtful_line, failure_text());
        }
    return STATUS_OK;
}
