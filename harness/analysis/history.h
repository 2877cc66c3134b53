/* Every model's timeline, and the verdict on where its cards stand now. */
#pragma once

#include "timeline.h"

struct history {
    struct timeline *timelines; /* they point into the runs */
    size_t count;
    /* Each card on its model's newest driver: each case's newest result against its first. */
    struct comparison check;
    struct run *overlays; /* that the check compares */
    size_t overlay_count;
};

void history_make(struct history *history, const struct collection *runs, double threshold_percent);
void history_free(struct history *history);
