/* Formats that are recognised but not read. Each function fails with the command that converts the file. */
#pragma once

#include "harness/base/status.h"

enum status key_foreign_by_extension(const char *path);

/* `start` is the file's first bytes, ending with a NUL. */
enum status key_foreign_by_content(const char *name, const char *start);

/* Likewise, but only for a signature so long that raw numbers do not have it by chance. */
enum status key_foreign_among_raw(const char *name, const char *start);
