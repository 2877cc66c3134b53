/* A stream's name is all that it takes to make it again: SEED.N is the Nth stream drawn from that seed, and each
 * further .M changes something about it. */
#pragma once

#include "harness/base/status.h"
#include "harness/base/text.h"
#include "mixture.h"

/* Stream N has at most recipe_bands[N % BANDS] counters, and more than the band before, of u32 keys and totals. But in
 * the last band the counters, the length, the type of the keys and the width of the totals are all free. */
enum { FREE_BAND = 5, BANDS };
extern const uint32_t recipe_bands[BANDS];

enum status recipe_follow(const char *name, uint32_t events, struct mixture *mixture);

/* A line for each layer. */
void recipe_print(const struct mixture *mixture, FILE *out);
