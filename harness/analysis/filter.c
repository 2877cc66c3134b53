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

static enum status make_sieve(const struct filter *filter, struct sieve *sieve)
{
    *sieve = (struct sieve){.lists = {{"case", filter->cases, offsetof(struct record, name)},
                                      {"strategy", filter->strategies, offsetof(struct record, strategy)},
                                      {"sweep", filter->sweeps, offsetof(struct record, sweep)},
                                      {"suite", filter->suites, offsetof(struct record, suite)}}};
    for (enum axis axis = 0; axis < AXES; axis++)
        if (filter->axes[axis])
            TRY(axis_parse(axis, filter->axes[axis], &sieve->axes[axis]));
    return STATUS_OK;
}

static bool any_passes(const struct sieve *sieve, const struct collection *collections, size_t count)
{
    for (const struct collection *runs = collections; runs < collections + count; runs++)
        for (const struct run *run = runs->runs; run < runs->runs + runs->count; run++)
            for (size_t i = 0; i < run->count; i++)
                if (passes(&run->records[i], sieve))
                    return true;
    return false;
}

static enum status unmatched(const char *flag, const char *value, bool unfiltered)
{
    return FAIL(STATUS_USAGE, "--%s: '%s' %s", flag, value,
                unfiltered ? "is in no case of these results; correct it or leave it out"
                           : "is in no case that the other arguments choose; leave it out, or change them");
}

/* `unfiltered`: the cases are all that there are. */
static enum status check_values(const struct sieve *sieve, const struct collection *collections, size_t count,
                                bool unfiltered)
{
    for (const struct name_list *list = sieve->lists; list < sieve->lists + NAME_LISTS; list++) {
        char *copy = list->names ? text_new("%s", list->names) : NULL, *rest = copy;
        enum status status = STATUS_OK;
        for (char *name; status == STATUS_OK && (name = strsep(&rest, ","));)
            if (!any_passes(&(struct sieve){.lists = {{list->flag, name, list->offset}}}, collections, count))
                status = unmatched(list->flag, name, unfiltered);
        free(copy);
        TRY(status);
    }
    for (enum axis axis = 0; axis < AXES; axis++)
        for (size_t i = 0; i < sieve->axes[axis].count; i++) {
            struct sieve one = {0};
            struct workload shown = {0};
            one.axes[axis] = (struct axis_values){1, {sieve->axes[axis].values[i]}};
            axis_set(&shown, axis, one.axes[axis].values[0]);
            if (!any_passes(&one, collections, count))
                return unmatched(axis_table[axis].flag, axis_words(&shown, axis).text, unfiltered);
        }
    return STATUS_OK;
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
    struct sieve sieve;
    TRY(make_sieve(filter, &sieve));
    TRY(check_values(&sieve, collections, count, true));
    for (const struct collection *runs = collections; runs < collections + count; runs++)
        for (struct run *run = runs->runs; run < runs->runs + runs->count; run++)
            run_keep(run, passes, &sieve);
    return check_values(&sieve, collections, count, false);
}

enum status filter_check(const struct filter *filter, const struct collection *collections, size_t count)
{
    struct sieve sieve;
    TRY(make_sieve(filter, &sieve));
    return check_values(&sieve, collections, count, false);
}
