/* The report's first screen: for each GPU model, its picture, what to use, and the verdict on its driver. */
#pragma once

#include "harness/results/collection.h"
#include "run_page.h"

enum status front_page_write(const struct run_page *pages, size_t count, const char *folder);
