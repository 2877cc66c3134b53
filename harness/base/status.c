#include "status.h"

#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_failure[2048];

void failure_set(const char *format, ...)
{
    char text[sizeof last_failure];
    va_list arguments;
    va_start(arguments, format);
    text_set_va(text, sizeof text, format, arguments);
    va_end(arguments);
    text_make_printable(text);
    memcpy(last_failure, text, strlen(text) + 1);
}

const char *failure_text(void)
{
    return last_failure;
}
