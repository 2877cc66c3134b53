/* Which counter each event of an array falls in: worked out on the host, one event at a time, with no code that a
 * strategy uses. */
#pragma once

#include "kernels/input/generator.h"
#include "key_array.h"

struct key_cells {
    uint32_t dimensions;
    struct cell_side {
        struct dimension of;
        enum binning binning;
        enum key_type edge_type;
        double low, high; /* the outer edges */
        double *edges;    /* all the even ones, if there are enough events to repay that */
    } sides[DIMENSIONS_MAX];
};

/* For a count on so many cells, whose bins bins_obstacle must allow. */
struct key_cells key_cells_of(const struct key_array *array, uint32_t cells);
void key_cells_free(const struct key_cells *cells);

/* The event's counter within its row, or KEY_MISS. */
uint32_t key_cell(const struct key_cells *cells, uint64_t event);
