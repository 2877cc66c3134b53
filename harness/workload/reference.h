/* The right answers: counted on the host, one key at a time, once a run. */
#pragma once

#include "case.h"
#include "decoder.h"
#include "harness/base/status.h"

struct reference {
    struct stream stream;
    struct key_generator generator;
    enum weight_type weight_type;
    uint32_t rows;
    bool simulated_weights;
    struct decoder decoder;
    uint64_t hits;
    uint64_t *totals;   /* each counter's events, row after row */
    void *sums;         /* of its weights, if there are any: u64 or doubles */
    double *magnitudes; /* the sum of |weight|, for float weights whose sums may round */
};

static inline size_t reference_totals(const struct reference *reference)
{
    return (size_t)reference->rows * reference->stream.counters;
}

/* Whether a workload's reference has `magnitudes`. */
bool reference_may_round(const struct workload *workload);

struct reference_set {
    struct reference *references;
    size_t count;
};

/* Gives a reference to every case that workload_obstacle lets run. Cases with the same totals share it, whatever their
 * source and key type. */
enum status references_make(struct reference_set *set, struct case_list *list, uint64_t memory_bytes);
void references_free(struct reference_set *set);
