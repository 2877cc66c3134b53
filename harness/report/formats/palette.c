#include "palette.h"

#include "harness/base/embedded.h"
#include "harness/base/random.h"

#include <stdlib.h>

static struct look read_look(const char *line)
{
    static const char *const roles[] = {"", "peer", "counter", "ranker", "textbook", "plain", NULL};
    struct label copy = text_f("%.*s", (int)strcspn(line, "\n"), line);
    char *rest;
    long colour = strtol(copy.text, &rest, 16), point_type = strtol(rest, &rest, 10);
    rest = text_trim(rest);
    int role = text_index(roles, strsep(&rest, " "));
    return (struct look){(int)(16 * colour + point_type), role < 0 ? ROLE_NONE : (enum role)role,
                         text_f("%s", rest ? rest : "")};
}

struct look palette_look(const char *name)
{
    struct label start = text_f("\n%s ", name);
    const char *line = strstr(embedded_palette_txt, start.text);
    if (line)
        return read_look(line + strlen(start.text));
    uint64_t hash = 0;
    while (*name)
        hash = random_mix(hash, (unsigned char)*name++);
    return (struct look){(int)(16 * (hash & 0xBFBFBF) + 4 + (hash >> 32) % 10)}; /* dark enough to show on white */
}
