#include "cases.h"

#include "bench/plugins.h"
#include "harness/base/memory.h"
#include "harness/keys/key_range.h"
#include "workloads.h"

#include <search.h>
#include <stdlib.h>

struct chooser {
    struct wishes wishes;
    const struct target *target;
    const struct sweep *sweeps;
    struct case_list *list;
    void *names;              /* a search tree of the cases so far */
    struct case_list offered; /* those cases, and any that a later sweep repeats */
};

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void add_unless_present(struct chooser *chooser, const struct bench_case *c)
{
    char *name = text_new("%s", case_name(c).text);
    *APPEND(chooser->offered.cases, chooser->offered.count) = *c;
    if (*(char **)memory_checked(tsearch(name, &chooser->names, compare_names)) == name)
        *APPEND(chooser->list->cases, chooser->list->count) = *c;
    else
        free(name);
}

/* The workload gets its ceiling if any strategy is measured on it. */
static void add_workload(struct chooser *chooser, const struct sweep *sweep, const struct workload *workload)
{
    const char *wanted = chooser->wishes.options->strategies;
    struct bench_case c = {.workload = *workload, .workload_events = workload->stream.events}, ceiling = {0};
    bool any = false;
    c.sweep = text_f("%s", sweep->name);
    for (const struct strategy *const *strategy = strategies_for(chooser->target, workload); *strategy; strategy++) {
        c.strategy = *strategy;
        c.workload.stream.events = sweep->shortened ? sweep_shortened_events(*strategy, workload) : c.workload_events;
        if (!c.workload.stream.events && !wanted)
            continue;
        if (!c.workload.stream.events)
            c.workload.stream.events = c.workload_events;
        if (case_is_ceiling(&c))
            ceiling = c;
        const char *listed_as = plugin_file_of(c.strategy) ? "cub" : c.strategy->name; /* goes where the peer does */
        if ((wanted && !text_listed(wanted, c.strategy->name)) ||
            (sweep->strategies && !text_listed(sweep->strategies, listed_as)))
            continue;
        add_unless_present(chooser, &c);
        any = true;
    }
    if (any && ceiling.strategy)
        add_unless_present(chooser, &ceiling);
}

/* An option replaces a sweep's values. But a sweep that names its key types has sizes to suit them, so there
 * --key-type only chooses among them. */
static enum status axis_values_in(const struct options *options, const struct sweep *sweep, enum axis axis,
                                  struct axis_values *values)
{
    const char *asked = options->axes[axis], *own = sweep->axes[axis];
    *values = (struct axis_values){1, {axis_table[axis].otherwise}};
    if (asked || own)
        TRY(axis_parse(axis, asked ? asked : own, values));
    if (axis == AXIS_KEY_TYPE && own) {
        size_t kept = 0;
        for (size_t i = 0; i < values->count; i++)
            if (text_listed(own, axis_table[axis].names[(int)values->values[i]]))
                values->values[kept++] = values->values[i];
        values->count = kept;
    }
    return STATUS_OK;
}

static enum status add_sweep(struct chooser *chooser, struct sweep sweep)
{
    const struct options *options = chooser->wishes.options;
    struct axis_values axes[AXES];
    size_t points = 1;
    for (enum axis axis = 0; axis < AXES; axis++) {
        TRY(axis_values_in(options, &sweep, axis, &axes[axis]));
        points *= axes[axis].count;
    }
    if (points > 10000)
        return FAIL(STATUS_USAGE, "these lists make %zu workloads; the most is 10000", points);
    sweep.shortened &= !options->axes[AXIS_EVENTS];

    for (size_t index = 0; index < points; index++) {
        double point[AXES];
        size_t rest = index;
        for (int axis = AXES - 1; axis >= 0; rest /= axes[axis--].count)
            point[axis] = axes[axis].values[rest % axes[axis].count];
        /* On one counter every distribution is the same stream, which is measured once unless it was asked for. */
        bool repeats = point[AXIS_COUNTERS] == 1 && point[AXIS_DISTRIBUTION] != axes[AXIS_DISTRIBUTION].values[0];
        bool asked = options->axes[AXIS_COUNTERS] && axes[AXIS_COUNTERS].count == 1 && options->axes[AXIS_DISTRIBUTION];
        bool filtered_out = point[AXIS_COUNTERS] == 1 && point[AXIS_DISTRIBUTION] && !options->axes[AXIS_COUNTERS];
        if ((repeats && !asked) || filtered_out)
            continue;
        struct workload workload = {0};
        TRY(workload_at(&chooser->wishes, point, &workload));
        bool too_many = workload_totals(&workload) > SWEEP_TOTALS_MAX ||
                        workload_generator(&workload).counters < workload.stream.counters;
        if (options->axes[AXIS_COUNTERS] || chooser->wishes.file || !too_many)
            add_workload(chooser, &sweep, &workload);
    }
    return STATUS_OK;
}

/* An axis on the command line narrows the run to the one sweep that it belongs to. NULL: all of them. */
static const char *chosen_sweeps(const struct options *options)
{
    if (options->sweeps)
        return options->sweeps;
    if (options->axes[AXIS_SOURCE] && text_equal(options->axes[AXIS_SOURCE], "simulated"))
        return "in_kernel";
    bool plain = !options->axes[AXIS_ROWS] && !options->axes[AXIS_DIMENSIONS] && !options->axes[AXIS_RANKS];
    if (options->axes[AXIS_THREADS] && plain)
        return "threads";
    if (options->axes[AXIS_HIT_RATE] && plain)
        return "hit_rate";
    for (enum axis axis = 0; axis < AXES; axis++)
        if (options->axes[axis] && axis != AXIS_TIMING)
            return "counters";
    const char *timing = options->axes[AXIS_TIMING];
    if (!timing)
        return NULL;
    return text_equal(timing, "graph") || text_equal(timing, "queued") ? "small" : "counters";
}

/* Whether the run has this row when its sweep is named. One that has no quick form lends its default form. */
static bool can_be_named(const struct chooser *chooser, const struct sweep *sweep)
{
    unsigned efforts = 0;
    for (const struct sweep *row = chooser->sweeps; row->name; row++)
        efforts |= text_equal(row->name, sweep->name) ? row->efforts : 0;
    return sweep->efforts & (efforts & chooser->wishes.effort ? chooser->wishes.effort : DEFAULT);
}

static enum status add_sweeps(struct chooser *chooser)
{
    const struct options *options = chooser->wishes.options;
    const char *chosen = chosen_sweeps(options);
    for (const struct sweep *sweep = chooser->sweeps; sweep->name; sweep++) {
        if (chosen ? !text_listed(chosen, sweep->name) || !can_be_named(chooser, sweep)
                   : !(sweep->efforts & chooser->wishes.effort))
            continue;
        struct sweep wanted = *sweep;
        if (chosen && options->strategies) /* naming both a sweep and a strategy is a clear wish */
            wanted.strategies = NULL;
        TRY(add_sweep(chooser, wanted));
    }
    return STATUS_OK;
}

static enum status add_key_file(struct chooser *chooser)
{
    const struct options *options = chooser->wishes.options;
    const char *source = options->axes[AXIS_SOURCE];
    if (options->axes[AXIS_DISTRIBUTION] || options->axes[AXIS_HIT_RATE] || options->sweeps ||
        (source && !text_equal(source, "memory")))
        return FAIL(STATUS_USAGE, "--keys is a workload of its own, read from memory; it does not go with "
                                  "--distribution, --hit-rate, --sweep or another --source");
    return add_sweep(chooser, (struct sweep){.name = "keys"});
}

static enum status check_names(const struct chooser *chooser)
{
    const struct options *options = chooser->wishes.options;
    const char *names[64] = {0};
    size_t count = 0;
    struct case_list probes = {0};
    if (chooser->wishes.on_gpu)
        probes_choose(options->suites, NULL, NULL, &probes);
    for (const struct sweep *sweep = chooser->sweeps; sweep->name; sweep++)
        if (can_be_named(chooser, sweep) && text_index(names, sweep->name) < 0)
            names[count++] = sweep->name;
    for (size_t i = 0; i < probes.count; i++)
        if (text_index(names, probes.cases[i].strategy->family) < 0)
            names[count++] = probes.cases[i].strategy->family;
    enum status status = strategies_check_names(options, chooser->target, &probes);
    free(probes.cases);
    TRY(status);
    TRY(options_check_list("sweep", options->sweeps, names));
    TRY(options_check_list("suite", options->suites, (const char *const[]){"counting", "primitives", "hazards", NULL}));
    if (!chooser->wishes.on_gpu && (options->jit || options->profile || options->axes[AXIS_BLOCK] ||
                                    (options->suites && !text_equal(options->suites, "counting"))))
        return FAIL(
            STATUS_USAGE,
            "--jit, --profile, --block and every --suite but counting are for a GPU, and this run is on the CPU");
    return STATUS_OK;
}

/* The probes have no axes, so a run that sets one, or is to be quick, has them only if it names them. */
static bool wants_probes(const struct chooser *chooser)
{
    const struct options *options = chooser->wishes.options;
    if (!chooser->wishes.on_gpu || options->suites || options->sweeps)
        return chooser->wishes.on_gpu;
    return !chooser->wishes.file && !chosen_sweeps(options) && (!options->quick || options->strategies);
}

static bool has_bins(const struct case_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (workload_has_bins(&list->cases[i].workload))
            return true;
    return false;
}

enum status cases_check(const struct filter *filter, const struct case_list *list)
{
    struct run run = {.records = memory_zeroed(list->count + 1, sizeof *run.records)};
    for (const struct bench_case *c = list->cases; c < list->cases + list->count; c++)
        run.records[run.count++] = (struct record){.suite = case_suite(c),
                                                   .sweep = c->sweep.text,
                                                   .strategy = c->strategy->name,
                                                   .workload = case_ranked_workload(c)};
    enum status status = filter_check(filter, &(struct collection){&run, 1}, 1);
    free(run.records);
    return status;
}

static enum status add_cases(struct chooser *chooser)
{
    const struct options *options = chooser->wishes.options;
    const struct key_array *file = chooser->wishes.file;
    if (!options->suites || text_listed(options->suites, "counting"))
        TRY(file ? add_key_file(chooser) : add_sweeps(chooser));
    if (wants_probes(chooser)) {
        probes_choose(options->suites, options->sweeps, options->strategies, chooser->list);
        probes_choose(options->suites, options->sweeps, options->strategies, &chooser->offered);
    }
    if (options->range && !file && !has_bins(chooser->list))
        return FAIL(STATUS_USAGE, "--range gives the bins of values; add --key-type f32, or another type");
    if (!chooser->list->count)
        return FAIL(STATUS_USAGE, "these options leave nothing to measure; leave some out");
    struct filter filter = options_filter(options);
    return cases_check(&filter, &chooser->offered);
}

enum status cases_choose(const struct options *options, const struct target *target, const struct key_array *file,
                         struct case_list *list)
{
    bool on_gpu = target_is_gpu(target);
    enum effort effort = options->quick ? QUICK : options->full ? FULL : DEFAULT;
    struct chooser chooser = {{options, file, on_gpu, effort}, target, on_gpu ? gpu_sweeps : cpu_sweeps, list};
    *list = (struct case_list){0};
    TRY(check_names(&chooser));
    if (options->range && !file)
        TRY(key_range_parse(options->range, &chooser.wishes.range));
    enum status status = add_cases(&chooser);
    tdestroy(chooser.names, free);
    free(chooser.offered.cases);
    return status;
}
