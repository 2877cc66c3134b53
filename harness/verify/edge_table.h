/* The edge cases, as data. A row stands for every combination of its lists and sets. */
#pragma once

#include "edge_cases.h"
#include "edge_patterns.h"
#include "plan_turns.h"

#define EACH_KEY_ONCE UINT64_MAX
#define EACH_EDGE_PROBED (UINT64_MAX - 1) /* the values of pattern_bin_edges */

/* Plain u32 keys are counted into both counter types and, where they can be, from both sources; the small set alone
 * has only u32 from memory and u64 generated. Other inputs take the counter types in turn. */
struct edge {
    const char *name;
    enum edge_size size;
    uint32_t counters[12];  /* ends at 0 */
    uint64_t events;        /* of each row */
    uint32_t distributions; /* a set of ON_DISTRIBUTION; none is uniform */
    uint32_t key_types;     /* a set of OF_TYPE; none is u32 */
    uint32_t weight_types;  /* likewise; none is no weights */
    pattern_fn *pattern;    /* instead of the distribution */
    weight_pattern_fn *weight_pattern;
    uint32_t variants;                       /* of the pattern, if more than one */
    uint32_t period;                         /* after which the patterns repeat, if they do */
    uint64_t repeated_to;                    /* the events, if EACH_EDGE_PROBED is only their period */
    double miss_rate;                        /* where the key type has misses */
    struct bin_range range;                  /* with it or a spacing, integers fall into bins */
    uint32_t spacings, layouts, rank_orders; /* sets of OF_TYPE; none is the first */
    uint32_t rows[6], shared_limits[8];      /* each ends at 0; none is one row, and no limit */
    uint32_t dimensions, row_gap;
    enum timing timing; /* in a graph or a queue, several counts follow each other */
    bool accumulate, generated_only, simulated;
    bool for_router;      /* only for `auto` */
    enum plan_axis along; /* for it too: the sizes up to the row's own, either side of each turn in its plan */
    bool every_route;     /* for each strategy that has routes: with each forced in turn, where it can count the job */
    bool every_offset;    /* of the keys and of the weights within 16 bytes */
    uint32_t key_offset, totals_offset, threads, block;
};

#define OF_TYPE(type) (1u << (type))

enum {
    ANY_KEY = OF_TYPE(KEY_TYPES) - 1,
    FLOATS = OF_TYPE(KEY_F16) | OF_TYPE(KEY_BF16) | OF_TYPE(KEY_F32) | OF_TYPE(KEY_F64),
    INTEGERS = ANY_KEY & ~FLOATS,
    ANY_WEIGHT = (OF_TYPE(WEIGHT_TYPES) - 1) & ~OF_TYPE(WEIGHTS_NONE),
    WEIGHTED_OR_NOT = OF_TYPE(WEIGHT_TYPES) - 1,
    PERIOD = 99991,
    LONG_PERIOD = 3000017,
};

#define HARD_FLOATS                                                                                                    \
    .weight_types = OF_TYPE(WEIGHTS_F32) | OF_TYPE(WEIGHTS_F64), .weight_pattern = weights_hard_floats,                \
    .variants = HARD_FLOAT_VARIANTS
#define NEAR_THE_TOP .weight_types = OF_TYPE(WEIGHTS_U32) | OF_TYPE(WEIGHTS_I64), .weight_pattern = weights_near_the_top

struct edge_table {
    struct edge *rows;
    size_t count;
};

/* Sizes well inside each of a card's routes. They are odd, so that the last word is never full. */
struct sizes {
    uint32_t words;                  /* the most counters that shared memory holds */
    uint32_t halves, thirds, tenths; /* that need so much of a word each */
    uint32_t windowed, narrowest;    /* that need two windows, of 4-bit and of 3-bit fields */
    uint32_t parted;                 /* past all that */
    uint64_t stretched;              /* events that are just too many for a thread each */
    uint64_t tiled;                  /* events that give every SM a tile, and one a second */
    uint64_t routed, filling;        /* that pay for every route; that fill 16-bit fields in every block */
    uint64_t queued;                 /* that are drawn from a queue of tiles, with some left over */
};

void edge_table_add(struct edge_table *table, const struct edge *rows, size_t count);

/* Each adds its kinds of input, from a file of its own. */
void edge_table_add_values(struct edge_table *table, struct sizes s);
void edge_table_add_jobs(struct edge_table *table, struct sizes s);

/* The caller frees the rows. */
struct edge_table edge_table_make(const struct device_limits *limits);
