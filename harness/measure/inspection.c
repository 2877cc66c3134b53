#include "inspection.h"

#include "harness/base/memory.h"

#include <math.h>
#include <stdlib.h>

/* A longer case is nearly all one kernel, and tracing it would only lengthen the run. */
#define TRACED_NS_MAX 3e6

/* Profiling takes about 0.2 s a case. */
#define PROFILED_CASES_MAX 200

struct inspection {
    struct recording *recording;
    bool refused;
};

static enum status record_metrics(void *context, const struct bench_case *c, const struct outcome *outcome)
{
    struct inspection *inspection = context;
    struct recording *recording = inspection->recording;
    progress_step(&recording->progress);
    if (outcome->status == CASE_MISCOUNT) {
        recording->worst = CASE_MISCOUNT;
        return writer_add(&recording->writer, c, recording->processes, outcome);
    }
    inspection->refused = outcome->status == CASE_FAILED;
    if (inspection->refused)
        return FAIL(STATUS_MACHINE, "%s", outcome->note);
    return writer_add_metrics(&recording->writer, c, recording->processes, &outcome->metrics);
}

static enum status inspect(struct recording *recording, enum purpose purpose,
                           bool (*is_main)(const struct bench_case *))
{
    struct case_list chosen = {0};
    for (const struct bench_case *c = recording->list.cases; c < recording->list.cases + recording->list.count; c++) {
        const struct moments *times = &recording->log_times[c->position];
        if (!c->probe && times->count && c->workload.timing == TIMING_DEVICE && c->workload.code == CODE_DEFAULT &&
            (purpose == TO_TRACE ? exp(times->mean) < TRACED_NS_MAX
                                 : recording->list.count <= PROFILED_CASES_MAX || is_main(c)))
            *APPEND(chosen.cases, chosen.count) = *c;
    }
    if (!chosen.count)
        return STATUS_OK;

    const char *subject = purpose == TO_TRACE ? "activity_records" : "hardware_counters";
    struct inspection inspection = {recording, false};
    struct supervision supervision = {&recording->target, recording->settings, record_metrics, &inspection};
    supervision.settings.purpose = purpose;
    progress_start(&recording->progress, chosen.count);
    progress_pass(&recording->progress, text_f("process %u, for %s", ++recording->processes, subject).text);
    enum status status = supervise_pass(&supervision, &chosen);
    progress_clear();
    free(chosen.cases);
    if (!inspection.refused)
        TRY(status);
    environment_set(&recording->writer.environment, subject, inspection.refused ? failure_text() : "read");
    if (inspection.refused)
        fprintf(stderr, "The run goes on without %s: %s\n", subject, failure_text());
    return STATUS_OK;
}

enum status inspection_trace(struct recording *recording)
{
    return inspect(recording, TO_TRACE, NULL);
}

enum status inspection_profile(struct recording *recording, bool (*is_main)(const struct bench_case *c))
{
    return inspect(recording, TO_PROFILE, is_main);
}
