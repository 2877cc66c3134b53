#include "baseline.h"

#include "harness/base/memory.h"
#include "harness/base/number.h"
#include "harness/report/verdicts.h"
#include "plan.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { ROUNDS = 3, PROCESSES_A_ROUND = 5 };

enum status baseline_adopt_options(const struct run *baseline, struct options *options)
{
    bool filtered = options->quick || options->full || options->strategies || options->sweeps || options->suites;
    for (enum axis axis = 0; axis < AXES; axis++)
        filtered |= options->axes[axis] != NULL;
    if (filtered)
        return FAIL(STATUS_USAGE, "--baseline measures the cases of its run; leave out the options that choose cases");
    if (*run_setting(baseline, "key_file") && !options->keys.path)
        return FAIL(STATUS_USAGE, "the baseline measured the keys in %s; give them again with --keys",
                    run_setting(baseline, "key_file"));

    bool on_cpu = run_is_on_cpu(baseline);
    if (options->device == DEVICE_AUTOMATIC)
        options->device = on_cpu ? DEVICE_CPU : 0;
    if (on_cpu != (options->device == DEVICE_CPU))
        return FAIL(STATUS_USAGE, "the baseline was measured on a %s, and --device names another kind",
                    on_cpu ? "CPU" : "GPU");
    number_parse(run_setting(baseline, "max_scratch_bytes"), &options->scratch_bytes_max);
    options->jit |= text_equal(run_setting(baseline, "code"), "forced JIT");
    return STATUS_OK;
}

/* The case's name is the surest record of its axes: a spreadsheet may have rounded the columns. */
static double axis_in_name(const struct record *record, const char *prefix, double otherwise)
{
    for (const char *at = record->name; (at = strstr(at, prefix)); at++)
        if (isdigit((unsigned char)at[strlen(prefix)]))
            return strtod(at + strlen(prefix), NULL);
    return otherwise;
}

static bool rebuild_workload(const struct record *r, const struct key_array *file, struct workload *w)
{
    int source = text_index(source_names, r->source), distribution = text_index(distribution_names, r->distribution);
    int type = text_index(counter_type_names, r->counter_type), timing = text_index(timing_names, r->timing);
    double counters = axis_in_name(r, "/k", 0), events = axis_in_name(r, "/n", 0),
           hit_rate = axis_in_name(r, "/hit", 1);
    double threads = axis_in_name(r, "/threads", 0), block = axis_in_name(r, "/block", 0);
    bool from_file = distribution == DISTRIBUTION_FILE;
    if (source < 0 || distribution < 0 || type < 0 || timing < 0 || counters < 1 || counters > COUNTERS_MAX ||
        events < 1 || events > EVENTS_MAX || hit_rate > 1 || threads > 1 << 30 || block > 1024 ||
        (from_file && !file->count))
        return false;
    *w = (struct workload){
        .stream = {(enum distribution)distribution, (uint32_t)counters, hit_rate, (uint64_t)events,
                   from_file ? file : NULL},
        .source = (enum source)source,
        .counter_type = (enum counter_type)type,
        .threads = (uint32_t)threads,
        .block = (uint32_t)block,
        .timing = (enum timing)timing,
        .jit = text_equal(r->code, "jit"),
    };
    return true;
}

enum status baseline_plan(const struct run *baseline, struct recording *recording)
{
    for (const struct record *r = baseline->records; r < baseline->records + baseline->count; r++) {
        size_t planned = recording->list.count;
        if (target_is_gpu(&recording->target))
            plan_probes(r->suite, NULL, r->strategy, &recording->list);
        if (recording->list.count > planned)
            continue;
        struct bench_case c = {.sweep = text_f("%s", r->sweep),
                               .workload_events = (uint64_t)fmin(r->workload_events, EVENTS_MAX)};
        for (const struct strategy *const *strategy = plan_strategies(&recording->target, text_equal(r->code, "jit"));
             *strategy; strategy++)
            if (text_equal((*strategy)->name, r->strategy))
                c.strategy = *strategy;
        if (!c.strategy) {
            fprintf(stderr, "This build cannot measure %s, which will count as missing.\n", r->name);
            continue;
        }
        if (!rebuild_workload(r, &recording->file, &c.workload) || !text_equal(case_name(&c).text, r->name))
            return FAIL(STATUS_USAGE, "cannot repeat the baseline's case %s: %s", r->name,
                        text_equal(r->distribution, "file") ? "--keys and its options must give the same keys as then"
                                                            : "its columns do not agree with its name");
        *APPEND(recording->list.cases, recording->list.count) = c;
    }
    return recording->list.count ? STATUS_OK
                                 : FAIL(STATUS_USAGE, "the baseline has no case that this build can measure");
}

static void list_undecided(const struct comparison *comparison, const struct case_list *all,
                           struct case_list *undecided)
{
    for (size_t i = 0; i < comparison->list.count; i++) {
        const struct change *change = &comparison->list.changes[i];
        for (size_t c = 0; change->gates && change->verdict == VERDICT_UNDECIDED && c < all->count; c++)
            if (text_equal(case_name(&all->cases[c]).text, change->after->name))
                *APPEND(undecided->cases, undecided->count) = all->cases[c];
    }
}

enum status baseline_decide(const struct run *baseline, struct recording *recording, double threshold_percent)
{
    enum status status = STATUS_OK;
    for (int round = 0; round < ROUNDS && status == STATUS_OK; round++) {
        struct run so_far;
        struct comparison comparison = {.threshold_percent = threshold_percent};
        struct case_list undecided = {0};
        status = run_load(recording->writer.folder.text, &so_far);
        if (status == STATUS_OK) {
            comparison_add(&comparison, baseline, &so_far);
            comparison_judge(&comparison);
            list_undecided(&comparison, &recording->list, &undecided);
        }
        comparison_free(&comparison);
        run_free(&so_far);
        if (!undecided.count)
            break;
        status = recording_measure(recording, &undecided, PROCESSES_A_ROUND);
        free(undecided.cases);
    }
    return status;
}

enum status baseline_verdict(const struct run *baseline, const struct run *run, double threshold_percent)
{
    struct comparison comparison = {.threshold_percent = threshold_percent};
    comparison_add(&comparison, baseline, run);
    comparison_judge(&comparison);
    verdicts_print(&comparison, stdout, FORMAT_TEXT);
    enum status status = verdicts_status(&comparison);
    comparison_free(&comparison);
    return status;
}
