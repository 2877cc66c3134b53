#include "key_commas.h"

#include <string.h>

#define DIGITS "0123456789"

bool key_commas_could_be_decimal(const struct csv_reader *csv)
{
    if (csv->separator != ',' || !csv->bare || csv->count < 2)
        return false;
    const char *whole = csv->fields[0] + (*csv->fields[0] == '-' || *csv->fields[0] == '+');
    const char *fraction = csv->fields[1], *rest = fraction + strspn(fraction, DIGITS);
    if (!*whole || (whole[strspn(whole, DIGITS)] && !csv_could_be_grouped(whole)) || rest == fraction)
        return false;
    /* An exponent may follow, and after a space more numbers. */
    return (!*rest || strchr("eE ", *rest)) && !rest[strspn(rest, DIGITS "eE+- ")] &&
           (csv->count == 2 || strchr(rest, ' '));
}

void key_commas_weigh(struct comma_evidence *evidence, const struct csv_reader *csv)
{
    if (evidence->separate || !key_commas_could_be_decimal(csv)) {
        evidence->separate = true;
        return;
    }
    size_t decimals = strspn(csv->fields[1], DIGITS);
    evidence->padded |= decimals > 1 && csv->fields[1][decimals - 1] == '0';
    evidence->uneven |= evidence->decimals && decimals != evidence->decimals;
    evidence->decimals = decimals;
    evidence->separate = evidence->padded && evidence->uneven;
}
