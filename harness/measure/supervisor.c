#include "supervisor.h"

#include "harness/base/child.h"
#include "harness/base/clock.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/device/trace.h"
#include "probing.h"

#include <stdlib.h>
#include <unistd.h>

enum { OPEN_TIMEOUT_S = 120, EXIT_GRACE_S = 30 };

struct turn {
    const struct bench_case *c;
    uint64_t stream_rank, rank;
};

/* What is left of a pass, for the next worker. */
struct shift {
    const struct supervision *supervision;
    const struct turn *next, *end;
};

static uint64_t fresh_seed(void)
{
    return random_mix((uint64_t)clock_now_ns(), (uint64_t)getpid() << 40);
}

static void set_failed(struct outcome *outcome)
{
    *outcome = (struct outcome){.status = CASE_FAILED};
    TEXT_SET(outcome->note, "%s", failure_text());
}

static enum status measure(struct workspace *space, const struct supervision *supervision, const struct bench_case *c,
                           struct outcome *outcome)
{
    const char *obstacle = c->probe ? NULL : workload_obstacle(&c->workload, supervision->target->facts.memory_bytes);
    struct label no_jit = target_jit_obstacle(supervision->target);
    if (!obstacle && c->workload.code == CODE_JIT && *no_jit.text)
        obstacle = no_jit.text;
    if (obstacle) {
        outcome->status = CASE_SKIPPED;
        TEXT_SET(outcome->note, "%s", obstacle);
        return STATUS_OK;
    }
    outcome->resolution_ns = space->device->resolution_ns[c->workload.timing];
    trace_begin(case_name(c).text);
    enum status status = c->probe ? probing_measure(space, c->probe, &supervision->settings, outcome)
                                  : counting_measure(space, c, &supervision->settings, outcome);
    trace_end();
    return status;
}

static bool needs_timer(const struct shift *shift)
{
    bool any = false;
    for (const struct turn *turn = shift->next; turn < shift->end; turn++)
        any |= !timing_is_by_host(turn->c->workload.timing);
    return any && shift->supervision->settings.purpose == TO_TIME;
}

static enum status open_device(struct workspace *space, const struct shift *shift)
{
    TRY(workspace_open(space, shift->supervision->target, shift->supervision->settings.jit, fresh_seed()));
    if (!needs_timer(shift))
        return STATUS_OK;
    /* Where launches block, the timer takes seconds to fail. Here that ends the pass, and is not paid for each case. */
    double time_ns;
    TRY(space->device->start_timer());
    return space->device->stop_timer(&time_ns);
}

/* Sends one outcome for opening the device, then one for each case until one fails. */
static void work(const void *argument, int pipe)
{
    const struct shift *shift = argument;
    struct workspace space;
    struct outcome outcome = {0};
    if (open_device(&space, shift) != STATUS_OK)
        set_failed(&outcome);
    child_send(pipe, &outcome, sizeof outcome);
    for (const struct turn *turn = shift->next; turn < shift->end && outcome.status != CASE_FAILED; turn++) {
        outcome = (struct outcome){0};
        if (measure(&space, shift->supervision, turn->c, &outcome) != STATUS_OK)
            set_failed(&outcome);
        child_send(pipe, &outcome, sizeof outcome);
    }
    if (outcome.status != CASE_FAILED)
        workspace_close(&space);
}

/* Follows one worker to its end, and moves shift->next past the cases that it got to. */
static enum status follow_worker(struct shift *shift)
{
    const struct supervision *supervision = shift->supervision;
    struct child child;
    struct outcome outcome;
    enum status status = STATUS_OK;
    TRY(child_start(&child, work, shift));
    if (child_receive(&child, &outcome, sizeof outcome, OPEN_TIMEOUT_S) != STATUS_OK)
        set_failed(&outcome);
    if (outcome.status == CASE_FAILED)
        status = FAIL(STATUS_MACHINE, "cannot open the device: %s", outcome.note);

    while (status == STATUS_OK && outcome.status != CASE_FAILED && shift->next < shift->end) {
        if (child_receive(&child, &outcome, sizeof outcome, supervision->settings.timeout_s) != STATUS_OK)
            set_failed(&outcome);
        status = supervision->on_outcome(supervision->context, shift->next++->c, &outcome);
    }
    if (child.pid)
        child_stop(&child, status == STATUS_OK ? EXIT_GRACE_S : 0);
    return status;
}

static int compare_turns(const void *left, const void *right)
{
    const struct turn *a = left, *b = right;
    if (a->stream_rank != b->stream_rank)
        return a->stream_rank < b->stream_rank ? -1 : 1;
    int form = a->c->reference ? workload_order(&a->c->workload, &b->c->workload, AXES_OF_ONE_INPUT) : 0;
    return form ? form : (a->rank > b->rank) - (a->rank < b->rank);
}

enum status supervise_pass(const struct supervision *supervision, const struct case_list *list)
{
    TRY(target_check_code(supervision->target, supervision->settings.jit));

    /* Streams are shuffled, and the cases within each of their forms, so that an input is loaded only once. */
    uint64_t seed = fresh_seed();
    struct turn *turns = memory_zeroed(list->count, sizeof *turns), *end = turns + list->count;
    for (size_t i = 0; i < list->count; i++) {
        const struct bench_case *c = &list->cases[i];
        turns[i] = (struct turn){c, random_mix(seed, (uintptr_t)c->reference), random_mix(seed, i)};
    }
    qsort(turns, list->count, sizeof *turns, compare_turns);

    enum status status = STATUS_OK;
    for (struct shift shift = {supervision, turns, end}; status == STATUS_OK && shift.next < end;)
        status = follow_worker(&shift);
    free(turns);
    return status;
}

enum status supervise_exit_status(enum case_status worst)
{
    if (worst == CASE_MISCOUNT)
        return FAIL(STATUS_WRONG, "an exact strategy miscounted");
    return worst == CASE_FAILED ? FAIL(STATUS_MACHINE, "a case failed") : STATUS_OK;
}
