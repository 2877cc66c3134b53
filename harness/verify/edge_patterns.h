/* Keys and weights that are built to break something. */
#pragma once

#include "kernels/input/events.h"

struct pattern_place {
    uint64_t index, length;
    uint32_t counters, variant;
    enum key_type weights; /* the type that is like theirs */
};

typedef uint32_t pattern_fn(struct pattern_place at);

pattern_fn pattern_ascending, pattern_invalid_keys, pattern_one_field, pattern_whole_word, pattern_rare_carries,
    pattern_changing, pattern_phases, pattern_strided, pattern_ragged_runs, pattern_scattered_runs, pattern_amounts,
    pattern_bands;

/* The bits of a value: every edge of every bin, its neighbours in the values' type, and the special values. */
uint64_t pattern_bin_edges(const struct dimension *of, uint64_t index);
uint64_t pattern_bin_edges_length(uint32_t bins);

/* The bits of the weight that goes with this key, which may be a miss. */
typedef uint64_t weight_pattern_fn(struct pattern_place at, uint32_t key);

weight_pattern_fn weights_near_the_top, weights_hard_floats;
enum { HARD_FLOAT_VARIANTS = 8 };
