#include "report.h"

#include "front_page.h"
#include "harness/base/memory.h"
#include "harness/base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

struct site {
    const char *folder;
    struct run_page *pages;
    char **sources; /* for each page, its run's folder as an absolute path */
    size_t count;
    _Atomic enum status status; /* of the first page that failed... */
    char *failure;              /* ...and why */
};

/* A run that was named twice gets one page; two runs in folders of one name get a page each. */
static void add_page(struct site *site, const struct run *run)
{
    char *source = realpath(run->folder, NULL);
    source = source ? source : text_new("%s", run->folder);
    struct path folder = path_join(text_slug(run_setting(run, "gpu")).text, text_slug(basename(source)).text);
    bool taken = false;
    for (size_t i = 0; i < site->count; i++) {
        if (text_equal(site->sources[i], source)) {
            free(source);
            return;
        }
        taken |= text_equal(site->pages[i].folder.text, folder.text);
    }
    if (taken)
        TEXT_APPEND(folder.text, "--%zu", site->count + 1); /* no slug has two dashes in a row */
    site->sources[site->count] = source;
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

enum status report_write(const struct collection *runs, const char *folder)
{
    struct site site = {.folder = folder,
                        .pages = memory_zeroed(runs->count, sizeof *site.pages),
                        .sources = memory_zeroed(runs->count, sizeof *site.sources)};
    for (size_t i = 0; i < runs->count; i++)
        add_page(&site, &runs->runs[i]);
    parallel_for(site.count, write_page, &site);
    enum status status =
        site.failure ? FAIL(site.status, "%s", site.failure) : front_page_write(site.pages, site.count, folder);
    for (size_t i = 0; i < site.count; i++)
        free(site.sources[i]);
    free(site.sources);
    free(site.pages);
    free(site.failure);
    return status;
}
