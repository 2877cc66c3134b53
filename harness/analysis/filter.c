#include "filter.h"

#include "harness/base/memory.h"

#include <stdlib.h>

enum { NAME_LISTS = 4 };

/* A filter, ready to be held against records. */
struct sieve {
    struct name_list {
        const char *flag, *names;
        size_t offset; /* of the record's text */
    } lists[NAME_LISTS];
    struct axis_values axes[AXES];
};

static const char *name_in(const struct record *record, const struct name_list *list)
{
    return *(const char *const *)((const char *)record + list->offset);
}

static bool has_value(const struct record *record, enum axis axis, const struct axis_values *values)
{
    if (!record_is_counting(record) && !axis_table[axis].of_probes)
        return false;
    for (size_t i = 0; i < values->count; i++)
        if (values->values[i] == axis_get(&record->workload, axis) ||
            (axis == AXIS_EVENTS && values->values[i] == record->events))
            return true;
    return false;
}

static bool passes(const struct record *record, const void *context)
{
    const struct sieve *sieve = context;
    for (const struct name_list *list = sieve->lists; list < sieve->lists + NAME_LISTS; list++)
        if (list->names && !text_listed(list->names, name_in(record, list)))
            return false;
    for (enum axis axis = 0; axis < AXES; axis++)
        if (sieve->axes[axis].count && !has_value(record, axis, &sieve->axes[axis]))
            return false;
    return true;
}

static bool occurs(const char *name, const struct name_list *list, const struct collection *collections, size_t count)
{
    for (const struct collection *runs = collections; runs < collections + count; runs++)
        for (const struct run *run = runs->runs; run < runs->runs + runs->count; run++)
            for (size_t i = 0; i < run->count; i++)
                if (text_equal(name_in(&run->records[i], list), name))
                    return true;
    return false;
}

/* A misspelt name would quietly leave its cases unjudged. */
static enum status check_names(const struct name_list *list, const struct collection *collections, size_t count)
{
    char *copy = text_new("%s", list->names), *rest = copy;
    enum status status = STATUS_OK;
    for (char *name; status == STATUS_OK && (name = strsep(&rest, ","));)
        if (!occurs(name, list, collections, count))
            status =
                FAIL(STATUS_USAGE, "--%s: '%s' is not in the %s column of these results", list->flag, name, list->flag);
    free(copy);
    return status;
}

bool filter_is_set(const struct filter *filter)
{
    bool set = filter->cases || filter->strategies || filter->sweeps || filter->suites;
    for (enum axis axis = 0; axis < AXES; axis++)
        set |= filter->axes[axis] != NULL;
    return set;
}

enum status filter_apply(const struct filter *filter, const struct collection *collections, size_t count)
{
    if (!filter_is_set(filter))
        return STATUS_OK;
    struct sieve sieve = {.lists = {{"case", filter->cases, offsetof(struct record, name)},
                                    {"strategy", filter->strategies, offsetof(struct record, strategy)},
                                    {"sweep", filter->sweeps, offsetof(struct record, sweep)},
                                    {"suite", filter->suites, offsetof(struct record, suite)}}};
    for (size_t i = 0; i < NAME_LISTS; i++)
        if (sieve.lists[i].names)
            TRY(check_names(&sieve.lists[i], collections, count));
    for (enum axis axis = 0; axis < AXES; axis++)
        if (filter->axes[axis])
            TRY(axis_parse(axis, filter->axes[axis], &sieve.axes[axis]));
    size_t kept = 0;
    for (const struct collection *runs = collections; runs < collections + count; runs++)
        for (struct run *run = runs->runs; run < runs->runs + runs->count; run++) {
            run_keep(run, passes, &sieve);
            kept += run->count;
        }
    return kept ? STATUS_OK : FAIL(STATUS_USAGE, "no case of these results matches all the options that choose cases");
}
