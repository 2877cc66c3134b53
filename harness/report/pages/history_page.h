/* Each model along driver versions, as tables and as a chart. */
#pragma once

#include "harness/analysis/history.h"

/* Writes `folder`/index.html, with a chart for each model. */
enum status history_write_page(const struct history *history, const char *folder);
