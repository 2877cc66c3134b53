/* The limits of common cards, for planning as they would: in `verify --like`, and in tests. */
#pragma once

#include "harness/base/status.h"
#include "kernels/strategy.h"

enum card_id { CARD_T4, CARD_A100, CARD_RTX3060, CARD_RTX4090, CARD_H100, CARD_B200, CARD_RTX5090, CARD_MIG, CARDS };

struct card {
    const char *name; /* as --like spells it */
    const char *model;
    struct device_limits limits;
    uint64_t memory_bytes;
};

extern const struct card cards[CARDS];

/* Case, spaces, dashes and underscores do not matter. The failure lists the names. */
enum status card_find(const char *name, const struct card **card);

/* The card's limits, as far as a device with the limits `real` can run what is planned by them. */
struct device_limits card_limits_within(const struct card *card, struct device_limits real);
