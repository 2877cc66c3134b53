/* The HTML report. */
#pragma once

#include "harness/results/collection.h"

struct site_sources {
    struct collection runs;  /* each gets a page */
    struct collection past;  /* for the models that it has, these runs make the history instead; may be empty */
    struct collection cards; /* the newest run of each card; two or more get a page side by side */
    double threshold_percent;
};

/* Writes `folder`/index.html and the pages that it leads to. */
enum status site_write(const struct site_sources *sources, const char *folder);
