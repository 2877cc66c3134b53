#include "counting.h"

#include "harness/base/clock.h"
#include "harness/base/memory.h"
#include "harness/device/trace.h"
#include "harness/results/gating.h"
#include "harness/workload/reference.h"
#include "sampling.h"
#include "trial.h"
#include "watchdog.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* A count is repeated until it lasts this long, beside which a graph's launch or the wait for a queue vanishes. */
enum { REPEATED_NS = 1000000, REPEATS_MAX = 128, REPEATS_TO_CHECK = 3 };
enum { SCRATCH_BYTES_ALWAYS = 8 }; /* `--max-scratch 0` is no reason to skip a strategy for one counter */

static enum status launch(struct trial *t)
{
    int result = t->c->strategy->launch(&t->job, &t->outcome->plan);
    return result ? FAIL(STATUS_MACHINE, "launch: %s", t->device->error_text(result)) : STATUS_OK;
}

static enum status launch_on_stream(void *trial, void *stream)
{
    struct trial *t = trial;
    t->job.stream = stream;
    t->job.totals = t->places[t->turn++ % t->place_count];
    enum status status = launch(t);
    t->job.stream = NULL;
    return status;
}

static enum status place(struct trial *t)
{
    TRY(workspace_place(t->space, &t->job, t->outcome->plan.scratch_bytes));
    t->places[0] = t->job.totals;
    t->launches = t->place_count = 1;
    return STATUS_OK;
}

/* Where a few cache lines of totals lie can change a short time by a tenth. A graph is dear to make, so each takes the
 * mean over many places. `counts` is a power of two. */
static enum status place_for_graph(struct trial *t, uint32_t counts)
{
    TRY(place(t));
    if (case_is_ceiling(t->c) || !workspace_has_zones(t->space, &t->job))
        return STATUS_OK;
    for (t->place_count = 0; t->place_count < MIN(counts, WORKSPACE_ZONES); t->places[t->place_count++] = t->job.totals)
        TRY(workspace_place_in_zone(t->space, &t->job, t->place_count));
    return STATUS_OK;
}

/* With `time_ns`, the time of one count. */
static enum status replay(struct trial *t, uint32_t counts, double *time_ns)
{
    t->launches = (time_ns ? 2 * counts : counts) / t->place_count;
    TRY(t->device->replay(&(struct inspected_job){launch_on_stream, t, t->job.events}, counts, time_ns));
    if (time_ns)
        *time_ns /= counts;
    return STATUS_OK;
}

static enum status time_on_device(struct trial *t, double *time_ns)
{
    TRY(t->device->start_timer());
    TRY(launch(t));
    return t->device->stop_timer(time_ns);
}

/* With `time_ns`, the time of one count. */
static enum status time_on_host(struct trial *t, uint32_t counts, double *time_ns)
{
    TRY(t->device->wait());
    double started_ns = clock_now_ns();
    for (size_t i = 0; i < LENGTH(t->input); i++)
        if (t->host_input[i])
            TRY(t->device->copy(t->input[i].start, t->host_input[i], t->input[i].bytes));
    for (t->launches = 0; t->launches < counts; t->launches++)
        TRY(launch(t));
    TRY(t->device->wait());
    if (t->host_totals)
        TRY(t->device->copy(t->host_totals, t->job.totals, totals_bytes(&t->job)));
    if (t->host_ranks)
        TRY(t->device->copy(t->host_ranks, t->job.ranks, t->job.events * counter_bytes(t->job.counter_type)));
    if (time_ns)
        *time_ns = (clock_now_ns() - started_ns) / counts;
    return STATUS_OK;
}

static enum status repeat(struct trial *t, uint32_t counts, double *time_ns)
{
    return (t->c->workload.timing == TIMING_GRAPH ? replay : time_on_host)(t, counts, time_ns);
}

static enum status check_once(struct trial *t, bool repeated)
{
    const char *damaged;
    TRY(place(t));
    TRY(repeated ? repeat(t, REPEATS_TO_CHECK, NULL) : launch(t));
    TRY(t->device->wait());
    TRY(trial_check(t));
    TRY(workspace_check_guards(t->space, &t->job, t->outcome->plan.scratch_bytes, &damaged));
    if (damaged) {
        t->outcome->status = CASE_MISCOUNT;
        TEXT_SET(t->outcome->note, "wrote outside its %s", damaged);
    }
    return STATUS_OK;
}

/* The first launch, which is also the warm-up, is never gated or captured. */
static enum status check(struct trial *t)
{
    TRY(check_once(t, false));
    return timing_repeats_count(t->c->workload.timing) && t->outcome->status == CASE_OK ? check_once(t, true)
                                                                                        : STATUS_OK;
}

/* A power of two, so that most processes agree on it. */
static enum status choose_repeats(struct trial *t, uint32_t *counts)
{
    double one_ns;
    TRY(repeat(t, 1, &one_ns));
    for (*counts = REPEATS_MAX; *counts > 1 && *counts * one_ns > REPEATED_NS;)
        *counts /= 2;
    return STATUS_OK;
}

/* Global atomics are followed closely on stored keys. Where a job is more than that, they are only its baseline. */
static void start_sampling(struct sampling *sampling, const struct trial *t)
{
    enum timing timing = t->c->workload.timing;
    bool by_mean = !timing_is_by_host(timing) && t->c->strategy->address_sensitive;
    if (!time_gates(t->c->strategy->exactness, case_suite(t->c)))
        sampling_start_brief(sampling);
    else if (by_mean && job_needs(&t->job) & (TAKES_SIMULATED | TAKES_ROWS | TAKES_DIMENSIONS | TAKES_RANKS))
        sampling_start_baseline(sampling);
    else
        sampling_start(sampling, by_mean);
}

static enum status take_samples(struct trial *t)
{
    struct sampling sampling;
    enum timing timing = t->c->workload.timing;
    uint32_t counts = 1;
    if (timing_repeats_count(timing))
        TRY(choose_repeats(t, &counts));
    start_sampling(&sampling, t);
    while (t->outcome->status != CASE_MISCOUNT && sampling_wants_more(&sampling)) {
        double time_ns;
        if (timing == TIMING_GRAPH) {
            TRY(place_for_graph(t, counts));
            TRY(t->device->evict_cache());
            TRY(workspace_warm(t->space, &t->c->workload));
            TRY(replay(t, counts, &time_ns));
        } else {
            TRY(place(t));
            TRY(t->device->evict_cache());
            TRY(timing == TIMING_DEVICE ? time_on_device(t, &time_ns) : time_on_host(t, counts, &time_ns));
        }
        TRY(trial_check(t));
        sampling_add(&sampling, time_ns);
    }
    sampling_finish(&sampling, t->outcome);
    t->events_lost /= t->outcome->samples + 1;
    return t->device->observe_clock(&t->outcome->clock_mhz);
}

static enum status load(struct trial *t)
{
    TRY(workspace_load(t->space, t->c, &t->job));
    if (case_is_ceiling(t->c))
        TRY(t->device->checksum(&t->job, &t->checksum));
    if (t->c->workload.timing != TIMING_ROUNDTRIP)
        return STATUS_OK;
    t->host_totals = memory_zeroed(totals_bytes(&t->job), 1);
    t->host_ranks = t->job.rank_order ? memory_zeroed(t->job.events, counter_bytes(t->job.counter_type)) : NULL;
    for (enum buffer buffer = BUFFER_KEYS; buffer <= BUFFER_WEIGHTS; buffer++) {
        struct arena input = t->input[buffer] = workspace_input(t->space, &t->c->workload, buffer);
        if (!input.bytes)
            continue;
        t->host_input[buffer] = memory_zeroed(input.bytes, 1);
        TRY(t->device->copy(t->host_input[buffer], input.start, input.bytes));
    }
    return STATUS_OK;
}

static enum status phase(const char *name, enum status (*step)(struct trial *), struct trial *t)
{
    trace_begin(name);
    enum status status = step(t);
    trace_end();
    return status;
}

static enum status run_phases(struct trial *t, const struct measure_settings *settings)
{
    TRY(phase("load", load, t));
    TRY(watchdog_rehearse(t->space, t->c->strategy, &t->job, t->outcome));
    if (t->outcome->status == CASE_SKIPPED)
        return STATUS_OK;
    TRY(phase("check", check, t));
    if (settings->purpose == TO_CHECK || t->outcome->status == CASE_MISCOUNT)
        return STATUS_OK;
    if (settings->purpose == TO_TIME)
        return phase("samples", take_samples, t);
    struct inspected_job job = {launch_on_stream, t, t->job.events};
    return (settings->purpose == TO_TRACE ? t->device->trace : t->device->profile)(&job, &t->outcome->metrics);
}

/* Plans the job and finds it memory, or says in the outcome's note why it is skipped. */
static bool fits(struct trial *t, const struct measure_settings *settings)
{
    struct outcome *outcome = t->outcome;
    const char *unfit = strategy_refusal(t->c->strategy, &t->job);
    unfit = unfit ? unfit : t->c->strategy->plan(&t->job, &outcome->plan);
    if (unfit)
        TEXT_SET(outcome->note, "%s", unfit);
    else if (t->job.shared_limit && outcome->plan.shared_bytes > t->job.shared_limit)
        TEXT_SET(outcome->note, "needs %s of shared memory a block; --shared-bytes is %s",
                 text_bytes((double)outcome->plan.shared_bytes).text, text_bytes(t->job.shared_limit).text);
    else if (outcome->plan.scratch_bytes > MAX(settings->scratch_bytes_max, SCRATCH_BYTES_ALWAYS) &&
             !case_is_ceiling(t->c))
        TEXT_SET(outcome->note, "needs %s of scratch memory; --max-scratch is %s",
                 text_bytes((double)outcome->plan.scratch_bytes).text,
                 text_bytes((double)settings->scratch_bytes_max).text);
    else
        TEXT_SET(outcome->note, "%s", workspace_reserve(t->space, &t->c->workload, outcome->plan.scratch_bytes).text);
    return !outcome->note[0];
}

enum status counting_measure(struct workspace *space, const struct bench_case *c,
                             const struct measure_settings *settings, struct outcome *outcome)
{
    const struct workload *w = &c->workload;
    struct key_generator generator = workload_generator(w);
    struct trial t = {
        .space = space,
        .device = space->device,
        .c = c,
        .outcome = outcome,
        .job = workload_job(w, &space->limits),
    };
    t.job.generator = w->source == SOURCE_MEMORY ? NULL : &generator;
    if (!fits(&t, settings)) {
        outcome->status = CASE_SKIPPED;
        return STATUS_OK;
    }
    enum status status = run_phases(&t, settings);
    free(t.host_input[BUFFER_KEYS]);
    free(t.host_input[BUFFER_WEIGHTS]);
    free(t.host_ranks);
    free(t.host_totals);
    outcome->events_lost = (uint64_t)ceil(t.events_lost);
    if (outcome->status == CASE_LOSSY && !*outcome->note)
        TEXT_SET(outcome->note, "lost %s%s%% of the events", w->weight_type ? "at least " : "",
                 text_figure(100 * t.events_lost / (double)c->reference->hits).text);
    return status;
}
