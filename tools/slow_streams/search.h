/* Draws streams, then changes the slowest of each band of counters for as long as that slows them further. */
#pragma once

#include "trial.h"

struct search {
    struct trial_bench bench;
    const struct strategy *strategy, *ceiling;
    uint32_t events;
    double ceiling_ns;
    size_t stored_bytes; /* of the last stream's keys */
};

/* Times the ceiling, which is the same for every stream outside the free band. */
enum status search_start(struct search *search);

/* Tries `streams` streams, half of them drawn and half changed, and prints each band's mean and slowest. */
enum status search_run(struct search *search, uint64_t seed, uint32_t streams);

/* Times and describes one stream. */
enum status search_show(struct search *search, const char *name);
