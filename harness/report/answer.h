/* What to use, in a few sentences made from a run's main grid. */
#pragma once

#include "harness/analysis/ranking_grid.h"

struct answer {
    char sentences[3][1024];
    size_t count;
};

struct answer answer_for(const struct grid *grid);
