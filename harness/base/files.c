#include "files.h"

#include "text.h"

#include <errno.h>
#include <sys/stat.h>

struct path path_join(const char *folder, const char *name)
{
    struct path path;
    size_t length = strlen(folder);
    TEXT_SET(path.text, "%s%s%s", folder, length && folder[length - 1] == '/' ? "" : "/", name);
    return path;
}

struct label path_extension(const char *path)
{
    const char *dot = strrchr(basename(path), '.');
    return text_lower(dot ? dot + 1 : "");
}

enum status folder_make(const char *folder)
{
    struct path path = path_join(folder, "");
    for (char *slash = path.text; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path.text, 0777) != 0 && errno != EEXIST)
            return FAIL(STATUS_MACHINE, "cannot make the folder %s: %s", path.text, strerror(errno));
        *slash = '/';
    }
    return STATUS_OK;
}

enum status file_create(const char *path, FILE **file)
{
    *file = fopen(path, "we");
    return *file ? STATUS_OK : FAIL(STATUS_MACHINE, "cannot write %s: %s", path, strerror(errno));
}

enum status file_finish(const char *path, FILE *file)
{
    int failed = ferror(file);
    return fclose(file) == 0 && !failed ? STATUS_OK
                                        : FAIL(STATUS_MACHINE, "cannot write %s: %s", path, strerror(errno));
}
