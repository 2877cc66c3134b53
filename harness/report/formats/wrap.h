#pragma once

#include <stddef.h>

/* A copy with line breaks, at spaces where it has them, so that no line is longer than this. The caller frees it. */
char *wrap_text(const char *text, size_t columns);
