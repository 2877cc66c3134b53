#include "axes.h"

const char *axis_name(enum plot_axis axis)
{
    return (const char *const[]){"counters", "threads", "hit rate", "events", "block size", ""}[axis];
}

double axis_value(const struct record *r, enum plot_axis axis)
{
    return (const double[]){r->counters, r->threads, r->hit_rate, r->workload_events, r->block, 0}[axis];
}

static bool varies(const struct run *run, const struct record *record, enum plot_axis axis)
{
    for (const struct record *other = run->records; other < run->records + run->count; other++)
        if (text_equal(other->sweep, record->sweep) && text_equal(other->source, record->source) &&
            axis_value(other, axis) != axis_value(record, axis))
            return true;
    return false;
}

enum plot_axis axis_of_sweep(const struct run *run, const struct record *record)
{
    int named = text_index((const char *const[]){"counters", "threads", "hit_rate", "events", NULL}, record->sweep);
    if (named >= 0 && varies(run, record, (enum plot_axis)named))
        return (enum plot_axis)named;
    enum plot_axis axis = ALONG_COUNTERS;
    while (axis < ALONG_NOTHING && !varies(run, record, axis))
        axis++;
    return axis;
}

struct label axis_describe_rest(const struct record *r, enum plot_axis omitted)
{
    struct label words = text_f("%s", r->distribution);
    if (omitted != ALONG_COUNTERS)
        TEXT_APPEND(words.text, ", %s counter%s", text_count(r->counters).text, r->counters == 1 ? "" : "s");
    if (omitted != ALONG_EVENTS)
        TEXT_APPEND(words.text, ", %s event%s", text_count(r->workload_events).text,
                    r->workload_events == 1 ? "" : "s");
    TEXT_APPEND(words.text, ", %s", r->source);
    if (omitted != ALONG_HIT_RATE && r->hit_rate != 1)
        TEXT_APPEND(words.text, ", hit rate %g", r->hit_rate);
    if (omitted != ALONG_THREADS && r->threads)
        TEXT_APPEND(words.text, ", %s thread%s", text_count(r->threads).text, r->threads == 1 ? "" : "s");
    if (omitted != ALONG_BLOCK && r->block)
        TEXT_APPEND(words.text, ", blocks of %g", r->block);
    if (!text_equal(r->counter_type, "u32"))
        TEXT_APPEND(words.text, ", %s", r->counter_type);
    if (!text_equal(r->timing, "device"))
        TEXT_APPEND(words.text, ", %s time", r->timing);
    if (!text_equal(r->code, "default"))
        TEXT_APPEND(words.text, ", %s", r->code);
    return words;
}
