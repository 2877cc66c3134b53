/* For the parts of the advice. */
#pragma once

#include "advice.h"
#include "harness/analysis/ranking.h"

struct advice {
    const struct question *question;
    const struct workload *workload;
    bool on_cpu;
    struct ranking device, wall;
    const struct record *yardsticks[2];
    const struct record *stored;      /* the question's, timed or not; or NULL */
    const struct record *stored_wall; /* its case by wall time, if that was timed */
    struct ranking choices;           /* those of `device` that qualify */
    const struct record *choice;      /* NULL if none does */
};

/* The case behind a record, if its strategy is one that the question allows; otherwise NULL. */
static inline const struct bench_case *advice_candidate(const struct advice *advice, const struct record *record)
{
    const struct case_list *list = advice->question->cases;
    for (const struct bench_case *c = list->cases; c < list->cases + list->count; c++)
        if (text_equal(c->strategy->name, record->strategy))
            return !case_is_ceiling(c) && (c->strategy->in_kernel || !advice->question->in_kernel) ? c : NULL;
    return NULL;
}

static inline bool advice_left_out(const struct advice *advice, const struct record *record)
{
    return record->status != CASE_OK && advice_candidate(advice, record);
}

static inline struct label advice_source(const struct advice *advice, const struct record *record)
{
    return advice->question->source_of(advice_candidate(advice, record));
}

/* The ranking, and the strategies that were left out of it. */
void advice_print_table(const struct advice *advice);
