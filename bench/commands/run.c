#include "commands.h"

#include "bench/planning/baseline.h"
#include "bench/planning/cases.h"
#include "bench/planning/every_gpu.h"
#include "bench/planning/sweeps.h"
#include "bench/preparation.h"
#include "harness/measure/inspection.h"
#include "harness/measure/repetition.h"
#include "harness/report/pages/terminal.h"

struct job {
    struct options options;
    struct run baseline, finished;
    struct recording recording;
};

static enum status choose_cases(struct job *job)
{
    struct options *options = &job->options;
    struct recording *recording = &job->recording;
    if (options->baseline)
        TRY(baseline_load(&job->baseline, options));
    else if (options->cases)
        return FAIL(STATUS_USAGE, "--case picks from the cases of a run; name it with --baseline");
    TRY(prepare_recording(recording, options));
    if (options->baseline)
        return baseline_choose_cases(&job->baseline, recording);
    return cases_choose(options, &recording->target, options->keys.path ? &recording->file : NULL, &recording->list);
}

static enum status measure(struct job *job)
{
    const struct options *options = &job->options;
    struct recording *recording = &job->recording;
    bool on_gpu = target_is_gpu(&recording->target);
    prepare_report_keys(recording);
    TRY(recording_start(recording, options->out ? options->out : "results"));
    TRY(repetition_measure_all(recording, (unsigned)options->processes, options->quick));
    if (options->baseline)
        TRY(baseline_decide(&job->baseline, recording, options->threshold_percent));
    if (on_gpu)
        TRY(inspection_trace(recording));
    if (on_gpu && options->profile)
        TRY(inspection_profile(recording, sweep_is_main_case));
    return recording_complete(recording);
}

/* A ceiling counts only in a run that has nothing else. */
static enum status check_something_was_measured(const struct run *run)
{
    bool only_ceilings = true;
    for (const struct record *r = run->records; r < run->records + run->count; r++)
        only_ceilings &= record_is_ceiling(r);
    const char *reason = "";
    for (const struct record *r = run->records; r < run->records + run->count; r++) {
        if (record_is_ceiling(r) && !only_ceilings)
            continue;
        if (r->status != CASE_SKIPPED)
            return STATUS_OK;
        reason = *reason ? reason : r->note;
    }
    return FAIL(STATUS_UNJUDGED, "every strategy was skipped (%s); change the workload or the strategies", reason);
}

static enum status conclude(struct job *job)
{
    enum status status = STATUS_OK;
    TRY(run_load(job->recording.writer.folder.text, &job->finished));
    if (job->options.baseline) {
        status = baseline_verdict(&job->baseline, &job->finished, &job->options);
    } else {
        terminal_print_run(&job->finished, stdout);
        status = supervise_exit_status(job->recording.worst);
    }
    if (status == STATUS_OK)
        status = check_something_was_measured(&job->finished);
    puts(job->finished.folder);
    return status;
}

static enum status run_on_one_device(const struct options *options)
{
    struct job job = {.options = *options};
    enum status status = choose_cases(&job);
    if (status == STATUS_OK)
        status = measure(&job);
    if (status == STATUS_OK)
        status = conclude(&job);
    recording_free(&job.recording);
    run_free(&job.baseline);
    run_free(&job.finished);
    return status;
}

enum status command_run(const struct options *options)
{
    if (options->device != DEVICE_ALL)
        return run_on_one_device(options);
    int count;
    TRY(target_count_gpus(&count));
    return every_gpu_run(options, count, run_on_one_device);
}
