#include "commands.h"

#include "advice.h"
#include "harness/base/memory.h"
#include "plan.h"

#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A strategy that is this many times slower than the best in the first process gets no more. */
#define CONTENDER_RATIO 5

static enum status make_one_workload(struct options *options, const struct recording *recording, struct label *events)
{
    for (enum axis axis = 0; axis < AXES; axis++)
        if (options->axes[axis] && strchr(options->axes[axis], ','))
            return FAIL(STATUS_USAGE, "advise takes one workload, not the list '%s'; `run` takes lists",
                        options->axes[axis]);
    *events = text_f("%" PRIu64, options->keys.path ? recording->file.count : 1 << 24);
    const char *defaults[AXES] = {
        [AXIS_SOURCE] = options->in_kernel && !options->keys.path ? "generated" : "memory",
        [AXIS_DISTRIBUTION] = options->keys.path ? NULL : "uniform",
        [AXIS_EVENTS] = events->text,
        [AXIS_TIMING] = "device,wall",
    };
    for (enum axis axis = 0; axis < AXES; axis++)
        options->axes[axis] = options->axes[axis] ? options->axes[axis] : defaults[axis];
    options->sweeps = options->keys.path ? NULL : "counters";
    options->suites = "counting";
    return STATUS_OK;
}

static bool is_candidate(const struct bench_case *c, bool in_kernel)
{
    return !case_is_ceiling(c) && (c->strategy->in_kernel || !in_kernel);
}

static void keep_relevant(struct case_list *list, bool in_kernel)
{
    size_t kept = 0;
    for (const struct bench_case *c = list->cases; c < list->cases + list->count; c++)
        if (c->strategy->exactness == EXACT &&
            (is_candidate(c, in_kernel) || text_listed("ceiling,peer", c->strategy->family)))
            list->cases[kept++] = *c;
    list->count = kept;
}

static enum status measure(struct recording *recording, const struct options *options)
{
    struct case_list contenders = {0};
    double best[TIMING_WALL + 1] = {INFINITY, INFINITY};
    const struct bench_case *first = recording->list.cases, *end = first + recording->list.count;
    TRY(recording_measure(recording, &recording->list, 1));
    for (const struct bench_case *c = first; c < end; c++)
        if (recording->log_times[c->position].count && is_candidate(c, options->in_kernel))
            best[c->workload.timing] = fmin(best[c->workload.timing], recording->log_times[c->position].mean);
    for (const struct bench_case *c = first; c < end; c++)
        if (recording->log_times[c->position].count &&
            recording->log_times[c->position].mean < best[c->workload.timing] + log(CONTENDER_RATIO))
            *APPEND(contenders.cases, contenders.count) = *c;
    enum status status = contenders.count ? recording_measure(recording, &contenders,
                                                              options->processes ? (unsigned)options->processes - 1 : 4)
                                          : STATUS_OK;
    free(contenders.cases);
    TRY(status);
    return recording_complete(recording);
}

static enum status advise(const struct options *options, const char *parent, struct recording *recording,
                          struct run *run)
{
    struct label events;
    TRY(recording_prepare(recording, options));
    struct options one = *options;
    TRY(make_one_workload(&one, recording, &events));
    TRY(plan_cases(&one, &recording->target, one.keys.path ? &recording->file : NULL, &recording->list));
    keep_relevant(&recording->list, one.in_kernel);
    TRY(recording_start(recording, &one, parent));
    TRY(measure(recording, &one));
    TRY(run_load(recording->writer.folder.text, run));
    enum status status = advice_print(recording, run, one.in_kernel);
    TRY(supervise_verdict(recording->worst));
    return status;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

enum status command_advise(const struct options *options)
{
    if (!options->keys.path && !options->axes[AXIS_COUNTERS])
        return FAIL(STATUS_USAGE,
                    "describe the workload with --keys FILE, or with --counters K [--distribution D] [--events N]");
    struct path temporary = path_join(getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir, "countbench-XXXXXX");
    if (!options->out && !mkdtemp(temporary.text))
        return FAIL(STATUS_MACHINE, "cannot make %s: %s; name a folder with --out", temporary.text, strerror(errno));
    struct recording recording;
    struct run run = {0};
    enum status status = advise(options, options->out ? options->out : temporary.text, &recording, &run);
    if (options->out && run.folder)
        puts(run.folder);
    if (!options->out)
        nftw(temporary.text, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    run_free(&run);
    recording_free(&recording);
    return status;
}
