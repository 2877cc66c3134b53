/* Keeps a run's records in order, and findable by name. */
#pragma once

#include "run.h"

/* After a record was appended. */
void index_add_last(struct run *run);

/* After records were removed or moved. */
void index_rebuild(struct run *run);

/* By suite, sweep, workload and name. No record can be appended afterwards. */
void index_sort(struct run *run);
