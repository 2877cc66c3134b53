/* A run's own page: what to use first, and the detail folded. */
#pragma once

#include "harness/results/run.h"
#include "page.h"

struct run_page {
    const struct run *run;
    struct path folder;       /* within the report: GPU/RUN */
    bool in_history;          /* the report's verdicts rest on it */
    struct picture lead;      /* the one that stands for the run; it has no file if the run counted nothing */
    struct picture in_kernel; /* it has no file if the run lacks that sweep */
};

/* The page of the run in this one's folder, or NULL. */
const struct run_page *run_page_find(const struct run_page *pages, size_t count, const struct run *run);

/* Writes the page under the report's folder, and sets its lead. */
enum status run_page_write(struct run_page *own, const char *report_folder);

/* A box with what a reader must know before trusting the run; nothing if all is well. */
void run_page_warn(struct page *page, const struct run *run);

/* Says what the ceiling is, if the run has one. */
void run_page_explain_ceiling(struct page *page, const struct run *run);

/* What to use, in a few sentences. */
void run_page_what_to_use(struct page *page, const struct run *run);
