/* One self-contained HTML page, with its pictures beside it. */
#pragma once

#include "gnuplot.h"
#include "harness/report/formats/sheet.h"

struct picture {
    struct label file, title;
};

struct page_entry {
    struct label target, text;
};

struct page {
    struct path folder;
    FILE *out; /* the body, which is kept until the contents above it are known */
    char *title, *body;
    size_t body_bytes;
    struct page_entry *entries; /* of the contents */
    size_t entry_count;
    struct picture first, last; /* that were drawn */
};

/* Starts `folder`/index.html. */
enum status page_start(struct page *page, const char *folder, const char *title);

/* Ends the page. Returns `drawing`, the status of filling it, unless that is fine and the page cannot be written. */
enum status page_finish(struct page *page, enum status drawing);

/* A heading of level 2 is listed in the contents. */
void page_heading(struct page *page, int level, const char *text);
void page_link(struct page *page, const char *target, const char *text);

/* Adds a link to another page to the contents. */
void page_refer(struct page *page, const char *target, const char *text);

/* A box of a class in scripts/report.css, or a plain one for "". */
void page_box(struct page *page, const char *kind);
void page_box_end(struct page *page);

/* A section that is listed in the contents, and stays folded until it is asked for. */
void page_fold(struct page *page, const char *heading);
void page_fold_end(struct page *page);

/* A fold that is no section. */
void page_fold_aside(struct page *page, const char *summary);

/* page_fold, or else a plain heading. */
void page_section(struct page *page, const char *heading, bool folded);

/* Draws a figure and shows it. The first argument is its title. */
enum status page_figure(struct page *page, struct figure *figure, const char *script, const char *const *arguments);

/* Shows a picture that is drawn already. */
void page_picture(struct page *page, const char *file, const char *description);

/* A sheet that stays folded until it is asked for; nothing if it has no rows. */
void page_folded_sheet(struct page *page, const char *summary, struct sheet *sheet);
