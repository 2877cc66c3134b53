/* One self-contained HTML page, with its pictures beside it. */
#pragma once

#include "gnuplot.h"
#include "sheet.h"

struct page {
    struct path folder;
    FILE *out;
};

/* Starts `folder`/index.html. */
enum status page_start(struct page *page, const char *folder, const char *title);

/* Ends the page. Returns `drawing`, the status of filling it, unless that is fine and the page cannot be written. */
enum status page_finish(struct page *page, enum status drawing);

void page_heading(struct page *page, int level, const char *text);
void page_link(struct page *page, const char *target, const char *text);

/* Draws a figure and shows it. The first argument is its title. */
enum status page_figure(struct page *page, struct figure *figure, const char *script, const char *const *arguments);

/* A sheet that stays folded until it is asked for; nothing if it has no rows. */
void page_folded_sheet(struct page *page, const char *summary, struct sheet *sheet);
