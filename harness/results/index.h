/* Keeps a run's records in order, and findable by name. */
#pragma once

#include "run.h"

/* After a record was appended. */
void index_add_last(struct run *run);

/* By suite, sweep, workload and name. */
void index_sort(struct run *run);
