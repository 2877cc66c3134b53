/* Many cases together are known far more finely than one. */
#pragma once

#include "verdict.h"

struct group {
    enum group_kind { GROUP_ALL, GROUP_FAMILY, GROUP_STRATEGY } kind;
    const char *name;
    /* Its time in a process is that of its median case; or else the geometric mean, which also shows a minority of
     * cases that are each too little slower to fail. */
    bool by_mean;
    size_t cases; /* that its change rests on; with none it has no change */
    struct change change;
    bool confirmed; /* enough of them have had fresh processes since */
};

bool group_has(const struct group *group, const struct record *record);

/* Fills in a group that has its first three fields. It takes the cases that gate, and whose resolution is finer
 * than `resolution_percent`; and it takes none unless there are `cases_min`. */
void group_measure(struct group *group, const struct judged_case *cases, size_t count, double resolution_percent,
                   size_t cases_min, struct rule rule);
