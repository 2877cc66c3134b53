#include "index.h"

#include "harness/base/memory.h"

#include <stdlib.h>

/* The name's slot, or the empty one where it belongs. Not hsearch: glibc hashes only the start of a name, which many
 * cases share. */
static size_t *index_slot(const struct run *run, const char *name)
{
    size_t slot = 0;
    for (const char *c = name; *c; c++)
        slot = slot * 33 + (unsigned char)*c;
    for (slot %= run->slots; run->index[slot] && !text_equal(run->records[run->index[slot] - 1].name, name);)
        slot = (slot + 1) % run->slots;
    return &run->index[slot];
}

static void index_record(struct run *run, size_t position)
{
    *index_slot(run, run->records[position].name) = position + 1;
}

/* Leaves room for the records to double. */
void index_rebuild(struct run *run)
{
    free(run->index);
    run->slots = 4 * run->count + 1;
    run->index = memory_zeroed(run->slots, sizeof *run->index);
    for (size_t i = 0; i < run->count; i++)
        index_record(run, i);
}

struct record *run_find(const struct run *run, const char *name)
{
    size_t found = run->count ? *index_slot(run, name) : 0;
    return found ? &run->records[found - 1] : NULL;
}

void index_add_last(struct run *run)
{
    if ((run->count & (run->count - 1)) == 0)
        index_rebuild(run);
    else
        index_record(run, run->count - 1);
}

static int compare_records(const void *left, const void *right)
{
    const struct record *a = left, *b = right;
    int order = strcmp(a->suite, b->suite);
    order = order ? order : strcmp(a->sweep, b->sweep);
    order = order ? order : workload_order(&a->workload, &b->workload, 0);
    return order ? order : strverscmp(a->name, b->name);
}

void index_sort(struct run *run)
{
    if (run->count) {
        run->records = memory_checked(reallocarray(run->records, run->count, sizeof *run->records));
        qsort(run->records, run->count, sizeof *run->records, compare_records);
    }
    index_rebuild(run);
}
