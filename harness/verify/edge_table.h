/* The edge cases, as data. A row stands for every combination of its lists and sets. */
#pragma once

#include "edge_cases.h"
#include "edge_patterns.h"
#include "plan_turns.h"

#define EACH_KEY_ONCE UINT64_MAX
#define EACH_EDGE_PROBED (UINT64_MAX - 1) /* as many events as pattern_bin_edges needs */

/* Plain u32 keys are counted into both counter types and, where they can be, from both sources; the small set alone
 * has only u32 from memory and u64 generated. Other inputs take the counter types in turn. */
struct edge {
    const char *name;
    enum edge_size size;
    uint32_t counters[12]; /* ends at 0 */
    uint64_t events;
    uint32_t distributions; /* a set of ON_DISTRIBUTION; none is uniform */
    uint32_t key_types;     /* a set of OF_TYPE; none is u32 */
    uint32_t weight_types;  /* likewise; none is no weights */
    pattern_fn *pattern;    /* instead of the distribution */
    weight_pattern_fn *weight_pattern;
    uint32_t variants; /* of the pattern, if more than one */
    uint32_t period;   /* after which the patterns repeat, if they do */
    double miss_rate;  /* where the key type has misses */
    struct bin_range range;
    bool accumulate, in_graph, generated_only;
    bool for_router;      /* only for the strategy that chooses among routes */
    enum plan_axis along; /* for it too: the sizes up to the row's own, either side of each turn in its plan */
    bool every_route;     /* for it too: with each of its routes forced in turn, where that can count the job */
    bool every_offset;    /* of the keys and of the weights within 16 bytes */
    uint32_t key_offset, totals_offset, threads, block;
};

#define OF_TYPE(type) (1u << (type))

struct edge_table {
    struct edge *rows;
    size_t count;
};

/* The caller frees the rows. */
struct edge_table edge_table_make(const struct device_limits *limits);
