/* Progress on standard error: one live line on a terminal, a line for each pass in a log. */
#pragma once

#include <stddef.h>

struct progress {
    size_t done, total;
    double started_ns, shown_ns;
    char pass[64];
};

void progress_start(struct progress *progress, size_t total);
void progress_pass(struct progress *progress, const char *name);
void progress_step(struct progress *progress);

/* Clears the live line, so that something else can be printed. */
void progress_clear(void);
