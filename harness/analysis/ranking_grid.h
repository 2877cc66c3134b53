/* The rankings of the workloads of a sweep that differ only in their counters and distribution. */
#pragma once

#include "ranking.h"

#define GRID_AXES (AXIS_BIT(AXIS_COUNTERS) | AXIS_BIT(AXIS_DISTRIBUTION))

struct grid {
    struct ranking *cells; /* by distribution, then counters; each has a winner */
    size_t count;
    const struct record **rows, **columns; /* a case for each number of counters and each distribution, in order */
    size_t row_count, column_count;
};

/* The grid that holds this case. */
struct grid grid_around(const struct run *run, const struct record *member);

/* The grid that speaks for the run: the first of the sweep `counters`, or else one that holds all the run's workloads.
 * It is empty if there is neither, since one point of another sweep would mislead. */
struct grid grid_main(const struct run *run);

/* NULL where nothing won. */
const struct ranking *grid_cell(const struct grid *grid, size_t row, size_t column);

void grid_free(struct grid *grid);
