#include "device.h"

#include "harness/base/memory.h"
#include "harness/base/text.h"

#include <assert.h>
#include <stdarg.h>

void device_fact(struct device_facts *facts, const char *key, const char *format, ...)
{
    assert((size_t)facts->count < LENGTH(facts->facts));
    TEXT_SET(facts->facts[facts->count].key, "%s", key);
    va_list arguments;
    va_start(arguments, format);
    text_set_va(facts->facts[facts->count++].value, sizeof facts->facts[0].value, format, arguments);
    va_end(arguments);
}

const char *device_fact_value(const struct device_facts *facts, const char *key)
{
    for (int i = 0; i < facts->count; i++)
        if (text_equal(facts->facts[i].key, key))
            return facts->facts[i].value;
    return "";
}
