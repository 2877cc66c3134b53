/* Turns the sweeps and the command line into cases. */
#pragma once

#include "bench/strategies.h"

/* Appends the probes that are in all three lists. NULL allows any. */
void probes_choose(const char *suites, const char *groups, const char *names, struct case_list *list);

/* `file` holds the keys of --keys, or is NULL. The caller frees list->cases. */
enum status cases_choose(const struct options *options, const struct target *target, const struct key_array *file,
                         struct case_list *list);

/* Fails for a value of the filter, which names no whole cases, that none of these cases has. */
enum status cases_check(const struct filter *filter, const struct case_list *list);
