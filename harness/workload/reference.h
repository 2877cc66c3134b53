/* The right answers: counted on the host, one key at a time, once a run. */
#pragma once

#include "case.h"
#include "harness/base/status.h"

struct reference {
    struct stream stream;
    struct key_generator generator;
    enum weight_type weight_type;
    uint64_t hits;
    uint64_t *totals;   /* each counter's events */
    void *sums;         /* of its weights, if there are any: u64 or doubles */
    double *magnitudes; /* the sum of |weight|, for float weights whose sums may round */
};

struct reference_set {
    struct reference *references;
    size_t count;
};

/* Gives a reference to every case that workload_obstacle lets run. Cases with the same totals share it, whatever their
 * source and key type. */
enum status references_make(struct reference_set *set, struct case_list *list, uint64_t memory_bytes);
void references_free(struct reference_set *set);
