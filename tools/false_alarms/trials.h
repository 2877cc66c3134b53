/* The experiments. Each prints a table. */
#pragma once

#include "pool.h"

/* Every ordered pair of real runs on one card. */
void trials_of_real_runs(const struct pool *pool);

/* So many comparisons of a card with itself, unchanged; and a quarter as many for each slowdown. */
void trials_of_one_card(const struct pool *pool, size_t count, uint64_t seed);

/* Fleets and rollouts of several sizes, with about a quarter as many cards in all for each size. */
void trials_of_fleets(const struct pool *pool, size_t count, uint64_t seed);
