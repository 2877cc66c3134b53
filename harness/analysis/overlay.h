/* A run that is put together from the cases of others. It borrows their text, rows and settings. */
#pragma once

#include "harness/results/run.h"

/* Adds the case, or replaces the one of its name. */
void overlay_put(struct run *overlay, const struct record *record);

/* Lays a later run over it, and takes that run's settings. A miscount stands until its case has a time again. Of an
 * incomplete run only the miscounts are taken. */
void overlay_update(struct run *overlay, const struct run *later);

void overlay_free(struct run *overlay);
