#include "counting.h"

#include "harness/base/clock.h"
#include "harness/base/memory.h"
#include "harness/device/trace.h"
#include "harness/workload/reference.h"
#include "sampling.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

struct trial {
    struct workspace *space;
    const struct device *device;
    const struct bench_case *c;
    struct count_job job;
    struct outcome *outcome;
    void *host_keys, *host_totals; /* for TIMING_ROUNDTRIP */
    double events_lost;            /* summed over all launches, and at the end their mean */
};

static enum status launch(struct trial *t)
{
    int result = t->c->strategy->launch(&t->job, &t->outcome->plan);
    return result ? FAIL(STATUS_MACHINE, "launch: %s", t->device->error_text(result)) : STATUS_OK;
}

static enum status launch_on_stream(void *trial, void *stream)
{
    struct trial *t = trial;
    t->job.stream = stream;
    return launch(t);
}

static enum status check_checksum(struct trial *t)
{
    size_t bytes = t->outcome->plan.scratch_bytes;
    uint32_t *words = memory_zeroed(bytes, 1), sum = 0;
    enum status status = t->device->copy(words, t->job.scratch, bytes);
    for (size_t i = 0; i < bytes / sizeof *words; i++)
        sum += words[i];
    free(words);
    if (sum != t->c->reference->checksum) {
        t->outcome->status = CASE_MISCOUNT;
        TEXT_SET(t->outcome->note, "the checksum shows that it did not read every key");
    }
    return status;
}

static enum status check_totals(struct trial *t)
{
    if (case_is_ceiling(t->c))
        return check_checksum(t);
    struct difference difference;
    const struct reference *reference = t->c->reference;
    TRY(t->device->compare(&t->job, (const uint64_t *)t->space->expected.start, &difference));
    if (!difference.wrong_counters)
        return STATUS_OK;
    t->events_lost += difference.sum < reference->hits ? (double)(reference->hits - difference.sum) : 0;
    if (t->c->strategy->exactness != EXACT) {
        t->outcome->status = CASE_LOSSY;
        return STATUS_OK;
    }
    uint64_t total = 0;
    size_t bytes = counter_bytes(t->job.counter_type);
    TRY(t->device->copy(&total, (char *)t->job.totals + difference.wrong_key * bytes, bytes));
    t->outcome->status = CASE_MISCOUNT;
    TEXT_SET(t->outcome->note, "%llu of %u totals are wrong; counter %llu is %" PRIu64 " and should be %" PRIu64,
             difference.wrong_counters, t->job.counters, difference.wrong_key, total,
             reference->totals[difference.wrong_key]);
    return STATUS_OK;
}

/* The first launch, which is also the warm-up. */
static enum status check_once(struct trial *t)
{
    const char *damaged;
    TRY(workspace_place(t->space, &t->job, t->outcome->plan.scratch_bytes));
    TRY(launch(t));
    TRY(t->device->wait());
    TRY(check_totals(t));
    TRY(workspace_check_guards(t->space, &t->job, t->outcome->plan.scratch_bytes, &damaged));
    if (damaged) {
        t->outcome->status = CASE_MISCOUNT;
        TEXT_SET(t->outcome->note, "wrote outside its %s", damaged);
    }
    return STATUS_OK;
}

static enum status time_on_device(struct trial *t, double *time_ns)
{
    TRY(t->device->start_timer());
    TRY(launch(t));
    return t->device->stop_timer(time_ns);
}

static enum status time_on_host(struct trial *t, double *time_ns)
{
    TRY(t->device->wait());
    double started_ns = clock_now_ns();
    if (t->host_keys)
        TRY(t->device->copy((void *)t->job.keys, t->host_keys, t->job.events * sizeof(uint32_t)));
    TRY(launch(t));
    TRY(t->device->wait());
    if (t->host_totals)
        TRY(t->device->copy(t->host_totals, t->job.totals, totals_bytes(&t->job)));
    *time_ns = clock_now_ns() - started_ns;
    return STATUS_OK;
}

static enum status take_samples(struct trial *t)
{
    struct sampling sampling;
    bool on_device = t->c->workload.timing == TIMING_DEVICE;
    sampling_start(&sampling, on_device && t->c->strategy->address_sensitive);
    while (t->outcome->status != CASE_MISCOUNT && sampling_wants_more(&sampling)) {
        double time_ns;
        TRY(workspace_place(t->space, &t->job, t->outcome->plan.scratch_bytes));
        TRY(t->device->evict_cache());
        TRY(on_device ? time_on_device(t, &time_ns) : time_on_host(t, &time_ns));
        TRY(check_totals(t));
        sampling_add(&sampling, time_ns);
    }
    sampling_finish(&sampling, t->outcome);
    t->events_lost /= t->outcome->samples + 1;
    return t->device->observe_clock(&t->outcome->clock_mhz);
}

static enum status load(struct trial *t)
{
    TRY(workspace_load(t->space, t->c, &t->job));
    if (t->c->workload.timing != TIMING_ROUNDTRIP)
        return STATUS_OK;
    t->host_totals = memory_zeroed(totals_bytes(&t->job), 1);
    if (!t->job.keys)
        return STATUS_OK;
    t->host_keys = memory_zeroed(t->job.events, sizeof(uint32_t));
    return t->device->copy(t->host_keys, t->job.keys, t->job.events * sizeof(uint32_t));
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
    TRY(phase("check", check_once, t));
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
    else if (outcome->plan.scratch_bytes > settings->scratch_bytes_max && !case_is_ceiling(t->c))
        TEXT_SET(outcome->note, "needs %s of scratch memory; --max-scratch is %s",
                 text_bytes((double)outcome->plan.scratch_bytes).text,
                 text_bytes((double)settings->scratch_bytes_max).text);
    else if (!workspace_reserve(t->space, &t->c->workload, outcome->plan.scratch_bytes))
        TEXT_SET(outcome->note, "the device has too little free memory");
    return !outcome->note[0];
}

enum status counting_measure(struct workspace *space, const struct bench_case *c,
                             const struct measure_settings *settings, struct outcome *outcome)
{
    const struct workload *w = &c->workload;
    struct key_generator generator = stream_generator(&w->stream);
    struct trial t = {
        .space = space,
        .device = space->device,
        .c = c,
        .outcome = outcome,
        .job = {.generator = w->source == SOURCE_GENERATED ? &generator : NULL,
                .events = w->stream.events,
                .counters = w->stream.counters,
                .counter_type = w->counter_type,
                .threads = w->threads,
                .block = w->block,
                .device = space->limits},
    };
    if (!fits(&t, settings)) {
        outcome->status = CASE_SKIPPED;
        return STATUS_OK;
    }
    enum status status = run_phases(&t, settings);
    free(t.host_keys);
    free(t.host_totals);
    outcome->events_lost = (uint64_t)ceil(t.events_lost);
    if (outcome->status == CASE_LOSSY)
        TEXT_SET(outcome->note, "lost %s%% of the events",
                 text_figure(100 * t.events_lost / (double)c->reference->hits).text);
    return status;
}
