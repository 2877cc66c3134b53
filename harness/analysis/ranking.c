#include "ranking.h"

#include "along.h"
#include "harness/base/memory.h"

#include <stdlib.h>

/* The registry lists the simplest first. It is read here as names, so that a build without CUDA knows them too. */
static int complexity(const char *name)
{
#define GPU(name) #name,
#define CPU(name) ("cpu_" #name),
#define WEIGHTED(name) #name,
#define ROWS(name) #name,
#define RANKS(name) #name,
    static const char *const registered[] = {
#include "kernels/registry.def"
        NULL};
    int position = text_index(registered, name);
    return position >= 0 ? position : (int)LENGTH(registered);
}

bool ranking_is_simpler(const char *strategy, const char *other)
{
    return complexity(strategy) < complexity(other);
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
    return record_rate(slower) >= RANKING_TIE * record_rate(faster) ||
           slower->events / slower->fastest_ns >= faster->events / faster->slowest_ns;
}

bool ranking_next(const struct run *run, struct ranking *ranking)
{
    if (!run->records)
        return false;
    const struct record *first = ranking->end ? ranking->end : run->records, *end = run->records + run->count;
    while (first < end && !record_is_counting(first))
        first++;
    if (first == end)
        return false;
    *ranking = (struct ranking){.first = first};
    for (const struct record *record = first;
         record < end && record_is_counting(record) && along_same_line(record, first, 0); record++) {
        ranking->end = record + 1;
        if (record->status != CASE_OK || record->exactness != EXACT || !record->events)
            continue;
        if (text_equal(record->family, "auto"))
            ranking->automatic = record;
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
        if (ranking_is_simpler(ranking->ranked[i]->strategy, simplest->strategy))
            simplest = ranking->ranked[i];
    return simplest;
}

const struct record *ranking_find(const struct ranking *ranking, const char *strategy)
{
    for (const struct record *record = ranking->first; record < ranking->end; record++)
        if (text_equal(record->strategy, strategy) && record_timed(record) && record->events)
            return record;
    return NULL;
}
