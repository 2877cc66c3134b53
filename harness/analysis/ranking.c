#include "ranking.h"

#include "harness/base/random.h"

#include <stdlib.h>

int strategy_position(const char *name)
{
#define GPU(name) #name,
#define CPU(name) ("cpu_" #name),
#define PROBES(name)
    static const char *const registered[] = {
#include "kernels/registry.def"
        NULL};
    int position = text_index(registered, name);
    if (position >= 0)
        return position;
    uint64_t hash = 0;
    while (*name)
        hash = random_mix(hash, (unsigned char)*name++);
    return 100 + (int)(hash % 100);
}

static int compare_rates(const void *left, const void *right)
{
    double a = record_rate(*(const struct record *const *)left), b = record_rate(*(const struct record *const *)right);
    return (a < b) - (a > b);
}

void ranking_sort(const struct record **records, size_t count)
{
    qsort(records, count, sizeof(const struct record *), compare_rates);
}

bool ranking_tie(const struct record *faster, const struct record *slower)
{
    return record_rate(slower) >= 0.99 * record_rate(faster) ||
           slower->events / slower->fastest_ns >= faster->events / faster->slowest_ns;
}

bool ranking_next(const struct run *run, struct ranking *ranking)
{
    if (!run->records)
        return false;
    const struct record *first = ranking->end ? ranking->end : run->records, *end = run->records + run->count;
    while (first < end && !text_equal(first->suite, "counting"))
        first++;
    if (first == end)
        return false;
    *ranking = (struct ranking){.first = first};
    for (const struct record *record = first; record < end && text_equal(record->workload, first->workload); record++) {
        ranking->end = record + 1;
        if (record->status != CASE_OK || record->exactness != EXACT || !record->events)
            continue;
        if (record_is_ceiling(record))
            ranking->ceiling = record;
        else if (ranking->count < RANKED_MAX)
            ranking->ranked[ranking->count++] = record;
    }
    ranking_sort(ranking->ranked, ranking->count);
    ranking->tied = ranking_tie_end(ranking, 0);
    return true;
}

const struct record *ranking_simplest(const struct ranking *ranking)
{
    const struct record *simplest = ranking->ranked[0];
    for (size_t i = 1; i < ranking->tied; i++)
        if (strategy_position(ranking->ranked[i]->strategy) < strategy_position(simplest->strategy))
            simplest = ranking->ranked[i];
    return simplest;
}

const struct record *ranking_find(const struct ranking *ranking, const char *strategy)
{
    for (const struct record *record = ranking->first; record < ranking->end; record++)
        if (text_equal(record->strategy, strategy) && record_timed(record))
            return record;
    return NULL;
}
