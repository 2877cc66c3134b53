/* Picks cases from stored runs by the options that `run` picks them by. */
#pragma once

#include "harness/results/collection.h"

/* Comma-separated lists. NULL allows any. */
struct filter {
    const char *cases, *strategies, *sweeps, *suites;
    const char *const *axes; /* for each axis, a valid list or NULL */
};

bool filter_is_set(const struct filter *filter);

/* Drops the other cases from every run of these collections. It is an error to name a value that no case is left with.
 */
enum status filter_apply(const struct filter *filter, const struct collection *collections, size_t count);

/* Fails for a value of the filter that none of these cases has, since it would quietly go unmeasured or unjudged. */
enum status filter_check(const struct filter *filter, const struct collection *collections, size_t count);
