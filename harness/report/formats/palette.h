/* How a strategy is shown. scripts/palette.txt has the list, so that the code need name none. */
#pragma once

#include "harness/base/text.h"

enum role {
    ROLE_NONE,
    ROLE_PEER,
    ROLE_COUNTER,
    ROLE_RANKER,
    ROLE_TEXTBOOK,
    ROLE_PLAIN /* which is of the textbook too */
};

struct look {
    int style; /* 16 * colour + point type, which scripts/style.gp takes apart */
    enum role role;
    struct label words;
};

struct look palette_look(const char *name);

static inline int palette_style(const char *name)
{
    return palette_look(name).style;
}
