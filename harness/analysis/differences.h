/* What differs between two runs, besides their times. */
#pragma once

#include "harness/results/run.h"

enum { OTHER_DRIVER = 1, OTHER_CARD = 2, OTHER_CODE = 4, OTHER_SETTINGS = 8 };

struct sentence {
    char text[2048];
};

/* The set of differences. Other code is that of any case that both runs have. */
unsigned differences_between(const struct run *before, const struct run *after);

/* Whether one case's code changed: by its code_hash, or where a run has none, by the kernels' sources and toolkit. */
bool differences_in_code(const struct run *before, const struct record *then, const struct run *after,
                         const struct record *now);

/* "driver and code", or "" for none. */
struct label differences_text(unsigned differences);

/* "power_limit_w 700 -> 400; ..." for the settings that both runs have, and with `build_too` for how they were built.
 */
struct sentence differences_in_settings(const struct run *before, const struct run *after, bool build_too);
