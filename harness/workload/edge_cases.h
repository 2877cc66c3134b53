/* The inputs that `verify` gives every strategy. Most have broken some GPU library. */
#pragma once

#include "case.h"

enum edge_size {
    EDGE_SMALL, /* few enough events for compute-sanitizer */
    EDGE_LARGE,
    EDGE_HUGE, /* minutes of work for a CPU */
};

struct edge_case {
    struct label name;
    struct workload workload;
};

struct edge_set {
    struct edge_case *edges;
    size_t count;
    struct key_array **arrays;
    size_t array_count;
};

/* All the edge cases up to this size, for both counter types and, where the keys allow, both sources. The small
 * set alone has only u32 from memory and u64 generated. */
void edge_set_make(struct edge_set *set, enum edge_size largest);
void edge_set_free(struct edge_set *set);
