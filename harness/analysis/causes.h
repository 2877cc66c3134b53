/* What may explain a verdict. Each is a sentence, or "" if there is nothing to say. */
#pragma once

#include "comparison.h"

struct sentence {
    char text[2048];
};

/* Settings other than the driver that differ between the runs. */
struct sentence causes_other_changes(const struct pairing *pairing);

/* What the slower cases share, and whether the ceiling moved with them. */
struct sentence causes_in_common(const struct pairing *pairing);

/* Clocks, power, another process or other kernels, where these differ in a way that would slow a case. */
struct sentence causes_suspects(const struct pairing *pairing);
