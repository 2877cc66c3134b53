#include "recovery.h"

/* `name` is a slash, a tag, and so on. A part that no axis claims is left alone. */
static void take_tags(const char *name, struct workload *workload)
{
    for (const char *part = name; (part = strchr(part, '/')) && *++part;)
        for (enum axis axis = 0; axis < AXES; axis++) {
            const struct axis_row *row = &axis_table[axis];
            size_t prefix = strcspn(row->tag, "%");
            if (row->names || strncmp(part, row->tag, prefix) != 0)
                continue;
            struct workload tried = *workload;
            const char *rest = axis_scan(&tried, axis, part + prefix);
            if (rest && (!*rest || *rest == '/'))
                *workload = tried;
        }
}

void recover_from_names(struct measurement *row)
{
    struct workload counted = row->workload;
    counted.stream.events = row->events <= EVENTS_MAX ? (uint64_t)row->events : 0;
    if (!text_equal(row->name, text_f("%s/%s", row->strategy, workload_name(&counted).text).text)) {
        uint64_t ranked_events = row->workload.stream.events;
        take_tags(row->name, &counted);
        row->events = (double)counted.stream.events;
        row->workload = counted;
        row->workload.stream.events = ranked_events;
    }
    if (!text_equal(row->workload_name, workload_name(&row->workload).text))
        take_tags(row->workload_name, &row->workload);
    if (!row->workload.stream.events)
        row->workload.stream.events = counted.stream.events;
}
