#include "watchdog.h"

#include "harness/base/clock.h"

/* One warp counts SAFE_EVENTS in some milliseconds, so no strategy needs a rehearsal for them. */
enum { SAFE_EVENTS = 1 << 20, GROWTH = 4 };

/* Wall time, since a first launch may load its module and so cannot wait behind the timer's gate. */
static enum status time_launch(struct workspace *space, const struct strategy *strategy, struct count_job *job,
                               const struct count_plan *plan, double *time_ns)
{
    TRY(workspace_place(space, job, plan->scratch_bytes));
    TRY(space->device->wait());
    double started_ns = clock_now_ns();
    int result = strategy->launch(job, plan);
    if (result)
        return FAIL(STATUS_MACHINE, "launch: %s", space->device->error_text(result));
    TRY(space->device->wait());
    *time_ns = clock_now_ns() - started_ns;
    return STATUS_OK;
}

enum status watchdog_rehearse(struct workspace *space, const struct strategy *strategy, const struct count_job *job,
                              struct outcome *outcome)
{
    uint64_t divisor = 1;
    while (space->has_watchdog && job->events / divisor > SAFE_EVENTS)
        divisor *= GROWTH;
    for (; divisor > 1; divisor /= GROWTH) {
        struct count_job shorter = *job;
        struct count_plan plan = {0};
        double time_ns;
        shorter.events = job->events / divisor / job_rows(job) * job_rows(job);
        if (strategy->plan(&shorter, &plan) || plan.scratch_bytes > outcome->plan.scratch_bytes)
            continue;
        TRY(time_launch(space, strategy, &shorter, &plan, &time_ns));
        if (GROWTH * time_ns > WATCHDOG_SAFE_NS) /* the driver may have spent that time on compiling */
            TRY(time_launch(space, strategy, &shorter, &plan, &time_ns));
        if (GROWTH * time_ns > WATCHDOG_SAFE_NS) {
            outcome->status = CASE_SKIPPED;
            TEXT_SET(outcome->note, "would take over %g s, too near the display's watchdog", WATCHDOG_SAFE_NS / 1e9);
            break;
        }
    }
    return STATUS_OK;
}
