#include "number.h"

#include "text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

bool number_parse(const char *text, double *value)
{
    static const char units[] = "KMGT";
    char *end;
    if (!isdigit((unsigned char)text[*text == '.']))
        return false;
    *value = strtod(text, &end);
    const char *unit = *end ? strchr(units, *end) : NULL;
    if (*end == '^' && isdigit((unsigned char)end[1]))
        *value = pow(*value, (double)strtoul(end + 1, &end, 10));
    else if (unit) {
        *value = ldexp(*value, 10 * (int)(unit - units + 1));
        end += text_equal(end + 1, "iB") ? 3 : 1;
    }
    return !*end && isfinite(*value);
}
