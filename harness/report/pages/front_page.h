/* The report's first screen: for each GPU model, its picture, what to use, and the verdict on its driver. */
#pragma once

#include "harness/analysis/history.h"
#include "run_page.h"

/* Within the report. */
#define HISTORY_FOLDER "history"
#define FLEET_FOLDER "fleet"

/* `fleet` is NULL if the report has no page for one. */
enum status front_page_write(const struct run_page *pages, size_t count, const struct history *history,
                             const struct comparison *fleet, const char *folder);
