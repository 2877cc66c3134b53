#include "commands.h"

#include "harness/base/clock.h"
#include "harness/report/winners.h"
#include "plan.h"
#include "recording.h"

#include <math.h>

static enum status print_winners(const char *folder)
{
    struct run run;
    struct sheet sheet;
    enum status status = run_load(folder, &run);
    if (status == STATUS_OK) {
        size_t skipped = 0;
        for (size_t i = 0; i < run.count; i++)
            skipped += run.records[i].status == CASE_SKIPPED;
        printf("Fastest exact strategies on %s:\n", run_setting(&run, "gpu"));
        winners_sheet(&run, &sheet);
        sheet_finish(&sheet, stdout, FORMAT_TEXT);
        trouble_sheet(&run, skipped <= 5 ? CASE_SKIPPED : CASE_FAILED, CASE_MISCOUNT, &sheet);
        sheet_finish(&sheet, stdout, FORMAT_TEXT);
        if (skipped > 5)
            printf("%zu cases do not fit and were skipped; the results give the reasons.\n", skipped);
    }
    run_free(&run);
    return status;
}

static enum status measure(struct recording *recording, const struct options *options)
{
    TRY(recording_prepare(recording, options));
    TRY(plan_cases(options, &recording->target, options->keys.path ? &recording->file : NULL, &recording->list));
    TRY(recording_start(recording, options, options->out ? options->out : "results"));
    double started_ns = clock_now_ns();
    TRY(recording_measure(recording, &recording->list,
                          options->processes ? (unsigned)options->processes
                          : options->quick   ? 3
                                             : 5));
    if (!options->processes && !options->quick && recording->target.device != &device_cpu)
        TRY(recording_settle(recording, fmax(10e9, 0.6 * (clock_now_ns() - started_ns))));
    TRY(recording_complete(recording));
    TRY(print_winners(recording->writer.folder.text));
    puts(recording->writer.folder.text);
    return supervise_verdict(recording->worst);
}

enum status command_run(const struct options *options)
{
    struct recording recording;
    enum status status = measure(&recording, options);
    recording_free(&recording);
    return status;
}
