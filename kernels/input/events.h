/* Where the values of each event lie, for a count with rows or in several dimensions. Valid C11 and C++. */
#pragma once

#include "edges.h"

enum { DIMENSIONS_MAX = 4 };

/* One value of each event, which gives an index from 0 to counters - 1, or a miss. */
struct dimension {
    const void *values; /* that of event i of row r is element r * row_stride + i * stride */
    uint64_t stride, row_stride;
    enum key_type type;
    uint32_t counters;
    struct bin_range range;
};

/* Even edges that a caller wants beside the totals, each in its own type. */
struct edge_outputs {
    uint32_t count;
    struct edge_output {
        void *memory;
        struct even_edges edges;
    } of[DIMENSIONS_MAX];
};
