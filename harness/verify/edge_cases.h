/* The inputs that `verify` gives every strategy. Most have broken some GPU library. */
#pragma once

#include "harness/workload/case.h"

enum edge_size {
    EDGE_SMALL, /* few enough events for compute-sanitizer */
    EDGE_LARGE,
    EDGE_HUGE, /* minutes of work for a CPU */
};

struct edge_case {
    struct label name;
    struct workload workload;
    const struct strategy *only; /* the one strategy that it is aimed at, or NULL */
};

struct edge_set {
    struct edge_case *edges;
    size_t count;
    struct edge_array *arrays; /* that the patterns go in */
    size_t array_count;
};

/* All the edge cases up to this size. Those that aim at a route of `auto` are sized by the limits. Their gigabytes of
 * patterns are still zeroes. */
void edge_set_make(struct edge_set *set, enum edge_size largest, const struct device_limits *limits);
/* Writes the patterns that these cases count. */
void edge_set_fill(struct edge_set *set, const struct case_list *list);
void edge_set_free(struct edge_set *set);

/* What `verify --kind` chooses by. The names end with NULL. A case is of the last kind that it fits. */
extern const char *const edge_kind_names[];
const char *edge_kind(const struct workload *workload);

/* Whether the strategy promises to count this case, and can in reasonable time. */
bool edge_case_suits(const struct edge_case *edge, const struct strategy *strategy);
