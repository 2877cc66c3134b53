/* What to use, in a few sentences made from a run's main grid. */
#pragma once

#include "harness/analysis/ranking_grid.h"

struct sentences {
    char texts[3][1024];
    size_t count;
};

struct sentences what_to_use(const struct grid *grid);
