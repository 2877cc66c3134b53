#include "probing.h"

#include "harness/base/memory.h"
#include "sampling.h"

#include <math.h>
#include <stdlib.h>

struct experiment {
    struct workspace *space;
    const struct probe *probe;
    void *host_copy;
    struct finding worst; /* the furthest from what was expected */
    struct moments wrong, chain_cycles;
};

/* With no time_ns it runs ungated, as a first launch must. */
static enum status try_once(struct experiment *e, double *time_ns)
{
    const struct device *device = e->space->device;
    struct count_job place = {.counters = 1};
    TRY(workspace_place(e->space, &place, e->probe->memory_bytes));
    TRY(device->fill(place.scratch, 0, e->probe->memory_bytes));
    if (time_ns)
        TRY(device->start_timer());
    int result = e->probe->launch(place.scratch);
    if (result)
        return FAIL(STATUS_MACHINE, "launch: %s", device->error_text(result));
    if (time_ns)
        TRY(device->stop_timer(time_ns));
    TRY(device->copy(e->host_copy, place.scratch, e->probe->memory_bytes));

    struct finding found = {0};
    e->probe->read(e->host_copy, &found);
    if (!(fabs(found.observed - found.expected) < fabs(e->worst.observed - e->worst.expected)))
        e->worst = found;
    moments_add(&e->wrong, found.observed != found.expected);
    if (time_ns)
        moments_add(&e->chain_cycles, found.chain_cycles);
    return STATUS_OK;
}

static enum status take_samples(struct experiment *e, struct outcome *outcome)
{
    struct sampling sampling;
    sampling_start(&sampling, e->probe->about.address_sensitive);
    while (sampling_wants_more(&sampling)) {
        double time_ns;
        TRY(try_once(e, &time_ns));
        sampling_add(&sampling, time_ns);
    }
    sampling_finish(&sampling, outcome);
    TRY(e->space->device->observe_clock(&outcome->clock_mhz));

    /* A chain has its own cycle count. Otherwise all SMs work at once, and each spends its cycles on its share. */
    double operations = (double)e->probe->operations, cycles_an_ns = outcome->clock_mhz / 1000;
    double chain = e->chain_cycles.mean / operations, ns = chain ? chain / cycles_an_ns : outcome->time_ns / operations;
    metrics_add(&outcome->metrics, "ns_per_op", ns);
    metrics_add(&outcome->metrics, "sm_cycles_per_op", chain ? chain : ns * cycles_an_ns * e->space->limits.sm_count);
    return STATUS_OK;
}

static void conclude(const struct experiment *e, struct outcome *outcome)
{
    bool exact = e->probe->about.exactness == EXACT;
    metrics_add(&outcome->metrics, "expected", e->worst.expected);
    metrics_add(&outcome->metrics, "observed", e->worst.observed);
    metrics_add(&outcome->metrics, "share_wrong", e->wrong.mean);
    for (size_t i = 0; i < LENGTH(e->worst.extras) && e->worst.extras[i].name; i++)
        metrics_add(&outcome->metrics, e->worst.extras[i].name, e->worst.extras[i].value);
    if (e->wrong.mean)
        outcome->status = exact ? CASE_MISCOUNT : CASE_LOSSY;
    if (outcome->status == CASE_MISCOUNT)
        TEXT_SET(outcome->note, "expected %.0f, observed %.0f", e->worst.expected, e->worst.observed);
    else
        TEXT_SET(outcome->note, "%s%s", e->probe->about.summary, exact || e->wrong.mean ? "" : " (" NOT_OBSERVED ")");
}

enum status probing_measure(struct workspace *space, const struct probe *probe, const struct measure_settings *settings,
                            struct outcome *outcome)
{
    struct workload no_keys = {.stream.counters = 1, .source = SOURCE_GENERATED};
    if (space->limits.compute_capability < probe->compute_capability_min)
        TEXT_SET(outcome->note, "needs sm_%u or newer", probe->compute_capability_min);
    else if (probe->unavailable)
        TEXT_SET(outcome->note, "%s", probe->unavailable);
    else
        TEXT_SET(outcome->note, "%s", workspace_reserve(space, &no_keys, probe->memory_bytes).text);
    if (*outcome->note) {
        outcome->status = CASE_SKIPPED;
        return STATUS_OK;
    }
    struct experiment e = {space, probe,
                           .host_copy = memory_checked(aligned_alloc(256, (probe->memory_bytes + 255) / 256 * 256))};
    enum status status = try_once(&e, NULL);
    if (status == STATUS_OK && settings->purpose == TO_TIME)
        status = take_samples(&e, outcome);
    conclude(&e, outcome);
    free(e.host_copy);
    return status;
}
