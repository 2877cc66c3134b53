/* Which counter each event of an array falls in: worked out on the host, one event at a time, by the rules of edges.h.
 */
#pragma once

#include "kernels/input/generator.h"
#include "key_array.h"

struct key_cells {
    uint32_t dimensions;
    struct cell_side {
        struct dimension of;
        enum binning binning;
        struct even_edges even;
        double low, high;        /* the outer ones of the even edges */
        enum key_type edge_type; /* of given edges */
    } sides[DIMENSIONS_MAX];
};

/* For a count on so many cells, whose bins bins_obstacle must allow. */
struct key_cells key_cells_of(const struct key_array *array, uint32_t cells);

/* The event's counter within its row, or KEY_MISS. */
uint32_t key_cell(const struct key_cells *cells, uint64_t event);
