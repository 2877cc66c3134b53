/* A fleet's cards side by side. */
#pragma once

#include "harness/analysis/comparison.h"
#include "run_page.h"

/* Writes `folder`/index.html for a judged fleet. If `folder` is in a report that has these pages, cards link to them.
 */
enum status fleet_page_write(const struct comparison *fleet, const struct run_page *pages, size_t page_count,
                             const char *folder);
