#include "element.h"

const char *element_name(enum key_type type)
{
    static const char *const names[] = {KEY_TYPE_TABLE(TYPE_NAME)};
    return names[type];
}

/* clang-format off */
#define IF_SAME(type, name, element, kind) , element *: type /* NOLINT(bugprone-macro-parentheses) */
#define LIKE_WEIGHT(type, name, element, totals) [type] = _Generic((element *)0 KEY_TYPE_TABLE(IF_SAME)),
/* clang-format on */

enum key_type element_of_weights(enum weight_type type)
{
    static const enum key_type like[] = {WEIGHT_TYPE_TABLE(LIKE_WEIGHT)};
    return like[type];
}

struct label element_text(enum key_type type, const void *values, uint64_t i)
{
    return key_kind(type) == KIND_FLOAT ? text_shortest(element_real(type, values, i))
                                        : text_f("%.0Lf", element_get(type, values, i));
}
