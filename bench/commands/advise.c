#include "commands.h"

#include "bench/planning/cases.h"
#include "bench/planning/in_kernel.h"
#include "bench/plugins.h"
#include "bench/preparation.h"
#include "harness/base/memory.h"
#include "harness/measure/repetition.h"
#include "harness/report/advice/advice.h"
#include "kernels/input/particles.h"

#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

/* A simulated thread follows at least one particle. */
static uint64_t default_events(const struct options *options, const struct recording *recording)
{
    struct axis_values threads = {0}, rows = {1, {1}};
    if (options->keys.path)
        return recording->file.count;
    if (options->in_kernel && options->axes[AXIS_THREADS])
        axis_parse(AXIS_THREADS, options->axes[AXIS_THREADS], &threads);
    if (options->axes[AXIS_ROWS])
        axis_parse(AXIS_ROWS, options->axes[AXIS_ROWS], &rows);
    uint64_t events = MIN(MAX((uint64_t)threads.values[0] * PARTICLE_EVENTS, 1 << 24), 1 << 30);
    return roundup(events, (uint64_t)rows.values[0]);
}

static void make_one_workload(struct options *options, const struct recording *recording, struct label lists[2])
{
    struct label *events = &lists[0], *timings = &lists[1];
    *timings = text_f("%s,wall", options->axes[AXIS_TIMING] ? options->axes[AXIS_TIMING] : "device");
    options->axes[AXIS_TIMING] = timings->text;
    *events = text_f("%" PRIu64, default_events(options, recording));
    bool own_launch = options->in_kernel && options->axes[AXIS_THREADS] && target_is_gpu(&recording->target);
    const char *defaults[AXES] = {
        [AXIS_SOURCE] = options->in_kernel ? in_kernel_source(options) : "memory",
        [AXIS_DISTRIBUTION] = options->keys.path ? NULL : "uniform",
        [AXIS_EVENTS] = events->text,
        [AXIS_BLOCK] = own_launch ? "256" : NULL,
    };
    for (enum axis axis = 0; axis < AXES; axis++)
        options->axes[axis] = options->axes[axis] ? options->axes[axis] : defaults[axis];
    options->sweeps = options->keys.path ? NULL : "counters";
    options->suites = "counting";
}

static bool is_candidate(const struct bench_case *c, const void *in_kernel)
{
    return !case_is_ceiling(c) && (c->strategy->in_kernel || !*(const bool *)in_kernel);
}

static void keep_relevant(struct case_list *list, bool in_kernel)
{
    size_t kept = 0;
    for (const struct bench_case *c = list->cases; c < list->cases + list->count; c++)
        if (c->strategy->exactness == EXACT &&
            (is_candidate(c, &in_kernel) || text_listed("ceiling,peer", c->strategy->family) ||
             text_equal(c->strategy->name, in_kernel_stored_strategy(&c->workload))))
            list->cases[kept++] = *c;
    list->count = kept;
}

static struct label cpu_source(const struct bench_case *c)
{
    const char *plugin = plugin_file_of(c->strategy);
    return plugin ? text_f("%s", plugin) : text_f("kernels/cpu/%s.c", c->strategy->name);
}

static struct label gpu_source(const struct bench_case *c)
{
    const char *plugin = plugin_file_of(c->strategy);
    const struct workload *w = &c->workload;
    const char *folder = w->rank_order ? "ranks/" : w->rows > 1 ? "rows/" : w->weight_type ? "weights/" : "";
    return plugin ? text_f("%s", plugin) : text_f("kernels/%s%s.cu", folder, c->strategy->name);
}

static enum status advise(const struct options *options, const char *parent, struct recording *recording,
                          struct run *run)
{
    struct label lists[2]; /* that `one` points into */
    struct options one = *options;
    one.keys.own_type = true;
    one.in_kernel |= one.axes[AXIS_SOURCE] && text_equal(one.axes[AXIS_SOURCE], "simulated");
    TRY(prepare_recording(recording, &one));
    if (one.in_kernel && one.keys.path && !one.axes[AXIS_RANKS])
        in_kernel_take_file(&recording->file, &one);
    const char *note = one.in_kernel ? in_kernel_narrow_weights(&one) : NULL;
    if (note)
        fprintf(stderr, "%s\n", note);
    make_one_workload(&one, recording, lists);
    TRY(cases_choose(&one, &recording->target, one.keys.path ? &recording->file : NULL, &recording->list));
    keep_relevant(&recording->list, one.in_kernel);
    if (!recording->list.count)
        return FAIL(STATUS_USAGE, "these options leave no exact strategy to rank");
    if (cases_check(&(struct filter){.strategies = one.strategies, .axes = one.axes}, &recording->list) != STATUS_OK)
        return FAIL(STATUS_USAGE, "advise ranks only exact strategies%s: %s",
                    one.in_kernel ? " that can count inside a kernel" : "", failure_text());
    const struct workload workload = recording->list.cases->workload;
    for (size_t i = 0; one.in_kernel && i < recording->list.count; i++)
        in_kernel_free_library(&recording->list.cases[i]);
    if (one.format == FORMAT_CSV) /* the other formats say this themselves */
        prepare_report_keys(recording);
    TRY(recording_start(recording, parent));
    TRY(repetition_measure_contenders(recording, (unsigned)one.processes, is_candidate, &one.in_kernel));
    TRY(recording_complete(recording));
    TRY(run_load(recording->writer.folder.text, run));
    bool on_gpu = target_is_gpu(&recording->target);
    enum status status =
        advice_print(&(struct question){run,
                                        &recording->list,
                                        &workload,
                                        {on_gpu ? "global_atomic" : "cpu_atomic", on_gpu ? "cub" : NULL},
                                        on_gpu ? gpu_source : cpu_source,
                                        one.in_kernel ? in_kernel_stored_strategy(&workload) : NULL,
                                        one.in_kernel,
                                        one.keys.nonzero,
                                        one.format});
    TRY(supervise_exit_status(recording->worst));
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
    TRY(prepare_check_one_workload(options));
    struct path temporary = path_join(getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir, "countbench-XXXXXX");
    if (!options->out && !mkdtemp(temporary.text))
        return FAIL(STATUS_MACHINE, "cannot make %s: %s; name a folder with --out", temporary.text, strerror(errno));
    struct recording recording;
    struct run run = {0};
    enum status status = advise(options, options->out ? options->out : temporary.text, &recording, &run);
    if (options->out && run.folder)
        fprintf(options->format == FORMAT_CSV ? stderr : stdout, "%s\n", run.folder);
    if (!options->out)
        nftw(temporary.text, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    run_free(&run);
    recording_free(&recording);
    return status;
}
