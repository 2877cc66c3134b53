/* What may explain a verdict. Each is a sentence, or "" if there is nothing to say. */
#pragma once

#include "differences.h"
#include "pairing.h"

/* Settings other than the driver that differ between the runs, or in a fleet from the typical card. */
struct sentence causes_other_changes(const struct pairing *pairing);

/* What the slower cases share, and whether the ceiling moved with them. */
struct sentence causes_in_common(const struct pairing *pairing);

/* The card, the code, clocks and other settings, or the driver: whichever changed for the slower cases. */
struct sentence causes_suspects(const struct pairing *pairing);

/* The set of differences that bear on one timed case. `between` is that of its runs. */
unsigned causes_of_case(const struct run *before, const struct run *after, unsigned between,
                        const struct judged_case *c);

/* For a slower case that was traced in both runs, the pass that grew most, if it accounts for much of the change. */
struct label causes_slower_pass(const struct judged_case *c);
