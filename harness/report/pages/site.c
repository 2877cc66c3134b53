#include "site.h"

#include "fleet_page.h"
#include "front_page.h"
#include "harness/analysis/fleet.h"
#include "harness/base/memory.h"
#include "harness/base/parallel.h"
#include "history_page.h"

#include <stdatomic.h>
#include <stdlib.h>

struct site {
    const char *folder;
    struct run_page *pages;
    size_t count;
    _Atomic enum status status; /* of the first page that failed... */
    char *failure;              /* ...and why */
};

/* A run that was named twice gets one page; two runs in folders of one name get a page each. */
static void add_page(struct site *site, const struct run *run)
{
    if (run_page_find(site->pages, site->count, run))
        return;
    char *absolute = realpath(run->folder, NULL);
    struct path folder =
        path_join(text_slug(run_setting(run, "gpu")).text, text_slug(basename(absolute ? absolute : run->folder)).text);
    free(absolute);
    for (size_t i = 0; i < site->count; i++)
        if (text_equal(site->pages[i].folder.text, folder.text))
            TEXT_APPEND(folder.text, "--%zu", site->count + 1); /* no slug has two dashes in a row */
    site->pages[site->count++] = (struct run_page){.run = run, .folder = folder};
}

static void write_page(void *context, size_t index)
{
    struct site *site = context;
    enum status none = STATUS_OK;
    enum status status = site->status == STATUS_OK ? run_page_write(&site->pages[index], site->folder) : STATUS_OK;
    if (status != STATUS_OK && atomic_compare_exchange_strong(&site->status, &none, status))
        site->failure = text_new("%s", failure_text());
}

static bool has_model(const struct collection *runs, const struct run *run)
{
    for (size_t i = 0; i < runs->count; i++)
        if (runs_agree(&runs->runs[i], run, "gpu"))
            return true;
    return false;
}

/* Also marks their pages. The collection borrows its runs; the caller frees only the array. */
static struct collection runs_of_history(struct site *site, const struct collection *past)
{
    struct collection runs = {0};
    for (size_t i = 0; i < past->count; i++)
        *APPEND(runs.runs, runs.count) = past->runs[i];
    for (struct run_page *own = site->pages; own < site->pages + site->count; own++) {
        own->in_history = !has_model(past, own->run);
        if (own->in_history)
            *APPEND(runs.runs, runs.count) = *own->run;
        for (size_t i = 0; i < past->count; i++)
            own->in_history |= run_page_find(own, 1, &past->runs[i]) != NULL;
    }
    return runs;
}

static enum status write_verdicts(struct site *site, const struct site_sources *sources)
{
    struct collection runs = runs_of_history(site, &sources->past);
    struct history history;
    struct comparison fleet = {.threshold_percent = sources->threshold_percent};
    history_make(&history, &runs, sources->threshold_percent);
    enum status status = history_write_page(&history, path_join(site->folder, HISTORY_FOLDER).text);
    if (status == STATUS_OK && sources->cards.count > 1) {
        fleet_judge(&fleet, &sources->cards);
        status = fleet_page_write(&fleet, site->pages, site->count, path_join(site->folder, FLEET_FOLDER).text);
    }
    if (status == STATUS_OK)
        status = front_page_write(site->pages, site->count, &history, fleet.count ? &fleet : NULL, site->folder);
    comparison_free(&fleet);
    history_free(&history);
    free(runs.runs);
    return status;
}

enum status site_write(const struct site_sources *sources, const char *folder)
{
    struct site site = {.folder = folder, .pages = memory_zeroed(sources->runs.count, sizeof *site.pages)};
    for (size_t i = 0; i < sources->runs.count; i++)
        add_page(&site, &sources->runs.runs[i]);
    parallel_for(site.count, write_page, &site);
    enum status status = site.failure ? FAIL(site.status, "%s", site.failure) : write_verdicts(&site, sources);
    free(site.pages);
    free(site.failure);
    return status;
}
