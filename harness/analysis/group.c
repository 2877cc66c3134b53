#include "group.h"

#include "harness/base/memory.h"

#include <stdlib.h>

enum { PROCESSES_MAX = 20 };

struct members {
    const struct judged_case **cases;
    size_t count;
    bool by_mean;
    double *values; /* room for one of each */
};

bool group_has(const struct group *group, const struct record *record)
{
    return group->kind == GROUP_ALL ||
           text_equal(group->name, group->kind == GROUP_FAMILY ? record->family : record->strategy);
}

static double middle(const struct members *members, size_t count)
{
    struct moments moments = {0};
    for (size_t i = 0; members->by_mean && i < count; i++)
        moments_add(&moments, members->values[i]);
    return members->by_mean ? moments.mean : statistics_median(members->values, count);
}

/* For each process of one side that measured most of the cases: how far they lay from their references. */
static size_t list_times(const struct members *members, bool after, double times[PROCESSES_MAX])
{
    size_t count = 0;
    for (int process = 1; process <= PROCESSES_MAX; process++) {
        size_t found = 0;
        for (const struct judged_case **c = members->cases; c < members->cases + members->count; c++) {
            const struct record *r = after ? (*c)->after : (*c)->before;
            const struct trial_row *row = r->rows, *end = row + r->row_count;
            while (row < end && row->process != process)
                row++;
            if (row < end && row->time_ns)
                members->values[found++] = log(row->time_ns) - (*c)->before->log_times.mean;
        }
        if (2 * found > members->count)
            times[count++] = middle(members, found);
        else if (count)
            break;
    }
    return count;
}

static double confirming_time(const struct members *members, size_t cases_min)
{
    size_t found = 0;
    for (const struct judged_case **c = members->cases; c < members->cases + members->count; c++)
        if ((*c)->after->confirming.count >= 2)
            members->values[found++] = (*c)->after->confirming.mean - (*c)->before->log_times.mean;
    return found >= cases_min ? middle(members, found) : NAN;
}

static void measure(struct group *group, const struct members *members, size_t cases_min, struct rule rule)
{
    double times[PROCESSES_MAX];
    struct evidence evidence = {.times = times, .confirming = confirming_time(members, cases_min)};
    for (size_t i = 0, count = list_times(members, false, times); i < count; i++)
        moments_add(&evidence.reference, times[i]);
    evidence.count = list_times(members, true, times);
    if (!evidence.count || !evidence.reference.count)
        return;
    for (size_t i = 0; i < members->count; i++)
        members->values[i] = members->cases[i]->expected_variance;
    evidence.expected_variance = statistics_median(members->values, members->count) * M_PI_2 / (double)members->count;
    group->cases = members->count;
    group->change = change_measure(&evidence, rule);
    group->confirmed = !isnan(evidence.confirming);
}

void group_measure(struct group *group, const struct judged_case *cases, size_t count, double resolution_percent,
                   size_t cases_min, struct rule rule)
{
    struct members members = {memory_zeroed(count, sizeof *members.cases), 0, group->by_mean,
                              memory_zeroed(count, sizeof(double))};
    for (const struct judged_case *c = cases; c < cases + count; c++)
        if (c->gates && c->timed && group_has(group, c->after) &&
            record_resolution_percent(c->before) <= resolution_percent)
            members.cases[members.count++] = c;
    if (members.count >= cases_min)
        measure(group, &members, cases_min, rule);
    free(members.cases);
    free(members.values);
}
