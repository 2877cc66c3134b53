/* The right answers: counted on the host, one key at a time, once a run. */
#pragma once

#include "case.h"
#include "harness/base/status.h"

struct reference {
    struct stream stream;
    uint64_t *totals;
    uint64_t hits;
    uint32_t checksum; /* what a ceiling must find: the sum of key + 1 */
};

struct reference_set {
    struct reference *references;
    size_t count;
};

/* Gives a reference to every case that workload_obstacle lets run. Cases on one stream share it. */
enum status references_make(struct reference_set *set, struct case_list *list, uint64_t memory_bytes);
void references_free(struct reference_set *set);
