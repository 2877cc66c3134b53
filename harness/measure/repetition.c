#include "repetition.h"

#include "harness/base/clock.h"
#include "harness/base/memory.h"
#include "stopping.h"

#include <math.h>
#include <stdlib.h>

enum { QUICK_PROCESSES = 3 };

/* A strategy that is this many times slower than the best in the first process gets no more. */
#define CONTENDER_RATIO 5

static enum status measure_chosen(void *context, const bool *chosen, unsigned processes)
{
    struct recording *recording = context;
    struct case_list part = {0};
    for (size_t i = 0; i < recording->list.count; i++)
        if (!chosen || chosen[i])
            *APPEND(part.cases, part.count) = recording->list.cases[i];
    enum status status = recording_measure(recording, &part, processes);
    free(part.cases);
    return status;
}

static double now_ns(void *context)
{
    (void)context;
    return clock_now_ns();
}

static bool spoilt(void *context)
{
    return ((const struct recording *)context)->worst >= CASE_FAILED;
}

static struct series series_of(struct recording *r)
{
    return (struct series){r->list.count, r->gates, NULL, r->log_times, r->noise, r, measure_chosen, now_ns, spoilt};
}

enum status repetition_measure_all(struct recording *recording, unsigned asked, bool quick)
{
    if (asked || quick || !target_is_gpu(&recording->target))
        return measure_chosen(recording, NULL, asked ? asked : quick ? QUICK_PROCESSES : STOPPING_PROCESSES);
    struct series series = series_of(recording);
    const struct bench_case *cases = recording->list.cases;
    size_t *kin = memory_zeroed(series.count, sizeof *kin);
    for (size_t i = 0; i < series.count; i++)
        while (cases[kin[i]].strategy != cases[i].strategy ||
               !text_equal(cases[kin[i]].sweep.text, cases[i].sweep.text))
            kin[i]++;
    series.kin = kin;
    enum status status = stopping_settle(&series);
    free(kin);
    return status;
}

enum status repetition_measure_contenders(struct recording *recording, unsigned asked,
                                          bool (*is_candidate)(const struct bench_case *c, const void *context),
                                          const void *context)
{
    struct case_list contenders = {0};
    double best[TIMINGS];
    const struct bench_case *first = recording->list.cases, *end = first + recording->list.count;
    TRY(recording_measure(recording, &recording->list, 1));
    for (enum timing timing = 0; timing < TIMINGS; timing++)
        best[timing] = INFINITY;
    for (const struct bench_case *c = first; c < end; c++)
        if (recording->log_times[c->position].count && is_candidate(c, context))
            best[c->workload.timing] = fmin(best[c->workload.timing], recording->log_times[c->position].mean);
    for (const struct bench_case *c = first; c < end; c++)
        if (recording->log_times[c->position].count &&
            recording->log_times[c->position].mean < best[c->workload.timing] + log(CONTENDER_RATIO))
            *APPEND(contenders.cases, contenders.count) = *c;
    enum status status = contenders.count
                             ? recording_measure(recording, &contenders, (asked ? asked : STOPPING_PROCESSES) - 1)
                             : STATUS_OK;
    free(contenders.cases);
    return status;
}

enum status repetition_measure_open(struct recording *recording, enum status (*mark_open)(void *context, bool *open),
                                    void *context)
{
    struct series series = series_of(recording);
    TRY(writer_set(&recording->writer, CONFIRMING_KEY, text_f("%u", recording->processes + 1).text));
    return stopping_decide(&series, mark_open, context);
}
