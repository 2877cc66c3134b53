/* The arrays on the host that hold the edge cases' patterns. */
#pragma once

#include "edge_table.h"

/* Gives the workload an array for this variant of the row's patterns, which edge_set_fill writes later. */
void edge_set_add_array(struct edge_set *set, const struct edge *edge, struct workload *w, uint32_t variant);
