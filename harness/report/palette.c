#include "palette.h"

#include "harness/base/embedded.h"
#include "harness/base/random.h"
#include "harness/base/text.h"

#include <stdlib.h>

int palette_style(const char *name)
{
    struct label start = text_f("\n%s ", name);
    const char *line = strstr(embedded_palette_txt, start.text);
    if (line) {
        char *point_type;
        long colour = strtol(line + strlen(start.text), &point_type, 16);
        return (int)(16 * colour + strtol(point_type, NULL, 10));
    }
    uint64_t hash = 0;
    while (*name)
        hash = random_mix(hash, (unsigned char)*name++);
    return (int)(16 * (hash & 0xBFBFBF) + 4 + (hash >> 32) % 10); /* dark enough to show on white */
}
