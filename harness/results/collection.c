#include "collection.h"

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/parallel.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <unistd.h>

bool folder_is_run(const char *folder)
{
    return access(path_join(folder, ENVIRONMENT_FILE).text, F_OK) == 0 ||
           access(path_join(folder, MEASUREMENTS_FILE).text, F_OK) == 0;
}

static int compare_start(const void *left, const void *right)
{
    const struct run *a = left, *b = right;
    int order = strcmp(run_setting(a, "started"), run_setting(b, "started"));
    return order ? order : strcmp(a->folder, b->folder);
}

/* Notes a run's folder, to be loaded later. */
static enum status visit(struct collection *collection, FTS *walk, FTSENT *entry)
{
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS)
        return FAIL(STATUS_USAGE, "cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
    if (entry->fts_info == FTS_D && folder_is_run(entry->fts_path)) {
        fts_set(walk, entry, FTS_SKIP);
        APPEND(collection->runs, collection->count)->folder = text_new("%s", entry->fts_path);
    }
    return STATUS_OK;
}

struct loading {
    struct run *runs;
    char **failures; /* for each run: NULL, or why it did not load */
};

static void load_one(void *context, size_t index)
{
    struct loading *loading = context;
    char *folder = loading->runs[index].folder;
    if (run_load(folder, &loading->runs[index]) != STATUS_OK)
        loading->failures[index] = text_new("%s", failure_text());
    free(folder);
}

static enum status load_all(struct run *runs, size_t count)
{
    struct loading loading = {runs, memory_zeroed(count, sizeof *loading.failures)};
    enum status status = STATUS_OK;
    parallel_for(count, load_one, &loading);
    for (size_t i = 0; i < count; i++) {
        if (loading.failures[i])
            status = FAIL(STATUS_USAGE, "%s", loading.failures[i]);
        free(loading.failures[i]);
    }
    free(loading.failures);
    return status;
}

enum status collection_add(struct collection *collection, const char *path)
{
    size_t before = collection->count;
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, NULL);
    if (!walk)
        return FAIL(STATUS_USAGE, "cannot read '%s': %s", path, strerror(errno));
    enum status status = STATUS_OK;
    for (FTSENT *entry; status == STATUS_OK && (entry = fts_read(walk));)
        status = visit(collection, walk, entry);
    fts_close(walk);
    TRY(status);
    if (collection->count == before)
        return FAIL(STATUS_USAGE, "there is no run in %s; a run is a folder with %s and %s", path, ENVIRONMENT_FILE,
                    MEASUREMENTS_FILE);
    TRY(load_all(collection->runs + before, collection->count - before));
    qsort(collection->runs + before, collection->count - before, sizeof *collection->runs, compare_start);
    return STATUS_OK;
}

static bool is_of_gpu(const struct run *run, const char *uuid)
{
    return text_equal(run_setting(run, "gpu_uuid"), uuid);
}

const struct run *collection_find_gpu(const struct collection *collection, const char *uuid)
{
    for (size_t i = collection->count; i--;)
        if (is_of_gpu(&collection->runs[i], uuid))
            return &collection->runs[i];
    return NULL;
}

/* What a run shows is put to rest only by measuring that case again, or by another driver. Another build may have other
 * cases, so it answers only for the miscounts. */
static void note_not_repeated(const struct run *replaced, struct run *newest)
{
    if (!text_equal(run_setting(replaced, "driver_version"), run_setting(newest, "driver_version")))
        return;
    bool same_build = text_equal(run_setting(replaced, "kernel_hash"), run_setting(newest, "kernel_hash"));
    for (const struct record *r = replaced->records; r < replaced->records + replaced->count; r++) {
        bool matters = r->status == CASE_MISCOUNT || (same_build && r->status != CASE_SKIPPED && r->exactness == EXACT);
        const struct record *again = run_find(newest, r->name);
        if (matters && !newest->not_repeated && (!again || again->status == CASE_SKIPPED))
            newest->not_repeated =
                text_new("%s, which %s in %s", r->name, r->status == CASE_MISCOUNT ? "miscounted" : "was measured",
                         replaced->folder);
    }
}

enum status collection_keep_newest(struct collection *collection)
{
    for (size_t i = 0; i < collection->count; i++)
        if (!*run_setting(&collection->runs[i], "gpu_uuid"))
            return FAIL(STATUS_USAGE, "%s has no gpu_uuid, by which GPUs are told apart",
                        path_join(collection->runs[i].folder, ENVIRONMENT_FILE).text);
    size_t kept = 0;
    for (size_t i = 0; i < collection->count; i++) {
        struct run *run = &collection->runs[i];
        size_t newest = collection->count - 1;
        while (newest > i && !is_of_gpu(&collection->runs[newest], run_setting(run, "gpu_uuid")))
            newest--;
        if (newest == i) {
            collection->runs[kept++] = *run;
        } else {
            note_not_repeated(run, &collection->runs[newest]);
            run_free(run);
        }
    }
    collection->count = kept;
    return STATUS_OK;
}

void collection_free(struct collection *collection)
{
    for (size_t i = 0; i < collection->count; i++)
        run_free(&collection->runs[i]);
    free(collection->runs);
    *collection = (struct collection){0};
}
