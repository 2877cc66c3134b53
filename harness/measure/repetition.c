#include "repetition.h"

#include "harness/base/clock.h"
#include "harness/base/memory.h"
#include "harness/results/gating.h"

#include <math.h>
#include <stdlib.h>

enum { PROCESSES = 5, QUICK_PROCESSES = 3, SETTLING_PROCESSES_MAX = 60, OPEN_ROUNDS = 3 };

/* Between two runs that are this sure of a case, 2% is 4.7 standard errors. */
#define SETTLED_ERROR 0.003

/* A strategy that is this many times slower than the best in the first process gets no more. */
#define CONTENDER_RATIO 5

/* The standard error of a case's mean log time, if its time gates and it may have more processes; otherwise 0. */
static double reducible_error(const struct recording *recording, size_t position)
{
    const struct bench_case *c = &recording->list.cases[position];
    const struct moments *times = &recording->log_times[position];
    if (!time_gates(c->strategy->exactness, case_suite(c)) || !times->count || times->count >= SETTLING_PROCESSES_MAX)
        return 0;
    /* A case that will be judged more coarsely than 2% can do with that much more error. */
    double coarseness = fmax(1, recording->target.device->resolution_ns[c->workload.timing] / exp(times->mean) / 0.02);
    return sqrt(moments_variance(times) / times->count) / coarseness;
}

/* Gives more processes to the exact cases whose time is still uncertain, for about this long at most. */
static enum status settle(struct recording *recording, double budget_ns)
{
    struct case_list noisy = {memory_zeroed(recording->list.count, sizeof *noisy.cases), 0};
    enum status status = STATUS_OK;
    for (double end_ns = clock_now_ns() + budget_ns; status == STATUS_OK && clock_now_ns() < end_ns;) {
        /* The time goes to the worst first, since one noisy case is enough to leave a comparison open. */
        double worst = 0;
        for (size_t i = 0; i < recording->list.count; i++)
            worst = fmax(worst, reducible_error(recording, i));
        noisy.count = 0;
        for (size_t i = 0; i < recording->list.count; i++)
            if (reducible_error(recording, i) > fmax(SETTLED_ERROR, fmin(worst / 2, 2 * SETTLED_ERROR)))
                noisy.cases[noisy.count++] = recording->list.cases[i];
        if (!noisy.count || recording->worst >= CASE_FAILED)
            break;
        status = recording_measure(recording, &noisy, 1);
    }
    free(noisy.cases);
    return status;
}

enum status repetition_measure_all(struct recording *recording, unsigned asked, bool quick)
{
    double started_ns = clock_now_ns();
    TRY(recording_measure(recording, &recording->list, asked ? asked : quick ? QUICK_PROCESSES : PROCESSES));
    if (asked || quick || !target_is_gpu(&recording->target))
        return STATUS_OK;
    return settle(recording, fmax(10e9, 0.5 * (clock_now_ns() - started_ns)));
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
    enum status status =
        contenders.count ? recording_measure(recording, &contenders, (asked ? asked : PROCESSES) - 1) : STATUS_OK;
    free(contenders.cases);
    return status;
}

enum status repetition_measure_open(struct recording *recording,
                                    enum status (*list_open)(const void *context, struct case_list *open),
                                    const void *context)
{
    enum status status = STATUS_OK;
    for (int round = 0; round < OPEN_ROUNDS && status == STATUS_OK; round++) {
        struct case_list open = {0};
        status = list_open(context, &open);
        if (!open.count)
            break;
        status = recording_measure(recording, &open, PROCESSES);
        free(open.cases);
    }
    return status;
}
