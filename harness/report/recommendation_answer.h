/* For the parts of the recommendation. */
#pragma once

#include "harness/analysis/ranking.h"
#include "recommendation.h"

struct answer {
    const struct question *question;
    const struct workload *workload;
    bool on_cpu;
    struct ranking device, wall;
    const struct record *yardsticks[2];
    struct ranking choices;      /* those of `device` that qualify */
    const struct record *choice; /* NULL if none does */
};

/* The case behind a record, if its strategy is one that the question allows; otherwise NULL. */
static inline const struct bench_case *answer_candidate(const struct answer *answer, const struct record *record)
{
    const struct case_list *list = answer->question->cases;
    for (const struct bench_case *c = list->cases; c < list->cases + list->count; c++)
        if (text_equal(c->strategy->name, record->strategy))
            return !case_is_ceiling(c) && (c->strategy->in_kernel || !answer->question->in_kernel) ? c : NULL;
    return NULL;
}

static inline struct label answer_source(const struct answer *answer, const struct record *record)
{
    return answer->question->source_of(answer_candidate(answer, record));
}

/* The ranking, and the strategies that were left out of it. */
void recommendation_print_table(const struct answer *answer);

/* The C and the Python that count this workload with the library. */
void recommendation_print_calls(const struct workload *workload, enum format format);
