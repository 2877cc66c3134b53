/* What users call, against the ceiling and its rivals: on the headline grid, and inside a kernel. */
#pragma once

#include "harness/results/run.h"
#include "page.h"

/* Adds a section if the run has any of the grid. Beside the page it writes the same as Markdown: in short as
 * headline.md, and with every topic as figures.md. scripts/reference.sh puts those into the manual. */
enum status headline_write(struct page *page, const struct run *run);
