/* Files and folders, with errors that name them. */
#pragma once

#include "status.h"
#include "text.h"

#include <limits.h>
#include <stdio.h>

struct path {
    char text[PATH_MAX];
};

struct path path_join(const char *folder, const char *name);

/* In lower case and without the dot; "" if there is none. */
struct label path_extension(const char *path);

/* mkdir -p */
enum status folder_make(const char *folder);

enum status file_create(const char *path, FILE **file);

/* Closes a file that was written; this is where a full disk shows. */
enum status file_finish(const char *path, FILE *file);
