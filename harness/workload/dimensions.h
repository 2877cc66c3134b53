/* A workload's values: the type, bins and place of each dimension's. Plain keys are one dimension. */
#pragma once

#include "harness/device/binned_values.h"
#include "workload.h"

/* Without its arrays. The counters are split into factors that are as nearly equal as they can be. */
struct dimension dimension_of(const struct workload *workload, uint32_t which);

/* Likewise, but given edges are there, on the host: the file's, or else generated ones. */
struct dimension dimension_with_edges(const struct workload *workload, uint32_t which);
void dimension_free_edges(struct dimension *dimension);

/* The memory that all the values take. `offsets`, unless NULL, gets the place of each dimension's first. */
uint64_t dimensions_bytes(const struct workload *workload, size_t offsets[DIMENSIONS_MAX]);
