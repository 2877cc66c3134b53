/* Key streams that are built to break something. */
#pragma once

#include <stdint.h>

struct pattern_place {
    uint64_t index, length;
    uint32_t counters, variant;
};

typedef uint32_t pattern_fn(struct pattern_place at);

pattern_fn pattern_ascending, pattern_invalid_keys, pattern_one_field, pattern_whole_word, pattern_changing,
    pattern_strided, pattern_ragged_runs;
