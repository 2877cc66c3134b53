#include "baseline.h"

#include "bench/preparation.h"
#include "cases.h"
#include "harness/base/memory.h"
#include "harness/base/number.h"
#include "harness/measure/repetition.h"
#include "harness/report/pages/comparison_page.h"

#include <math.h>
#include <stdlib.h>

static enum status adopt_options(const struct run *baseline, struct options *options)
{
    if (options->quick || options->full)
        return FAIL(STATUS_USAGE, "--baseline measures the cases of its run; leave out --quick and --full");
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

enum status baseline_load(struct run *baseline, struct options *options)
{
    TRY(run_load(options->baseline, baseline));
    TRY(adopt_options(baseline, options));
    prepare_keys_like(baseline, &options->keys);
    struct filter filter = options_filter(options);
    return filter_apply(&filter, &(struct collection){baseline, 1}, 1);
}

/* False if the record's keys are not to be had. */
static bool repeat_workload(const struct record *r, const struct key_array *file, struct bench_case *c)
{
    c->workload = r->workload;
    c->workload_events = r->workload.stream.events;
    c->workload.stream.events = (uint64_t)fmin(r->events, EVENTS_MAX);
    if (r->workload.stream.distribution == DISTRIBUTION_FILE) {
        if (!file->count)
            return false;
        workload_use_file(&c->workload, file);
    }
    return c->workload.stream.counters && c->workload.stream.events;
}

enum status baseline_choose_cases(const struct run *baseline, struct recording *recording)
{
    for (const struct record *r = baseline->records; r < baseline->records + baseline->count; r++) {
        size_t chosen = recording->list.count;
        if (target_is_gpu(&recording->target))
            probes_choose(r->suite, NULL, r->strategy, &recording->list);
        if (recording->list.count > chosen)
            continue;
        struct bench_case c = {.sweep = text_f("%s", r->sweep)};
        for (const struct strategy *const *strategy = strategies_for(&recording->target, &r->workload); *strategy;
             strategy++)
            if (text_equal((*strategy)->name, r->strategy))
                c.strategy = *strategy;
        if (!c.strategy) {
            fprintf(stderr, "This build cannot measure %s, which will count as missing.\n", r->name);
            continue;
        }
        if (!repeat_workload(r, &recording->file, &c) || !text_equal(case_name(&c).text, r->name))
            return FAIL(STATUS_USAGE, "cannot repeat the baseline's case %s: %s", r->name,
                        r->workload.stream.distribution == DISTRIBUTION_FILE
                            ? "--keys and its options must give the same keys as then"
                            : "its columns do not agree with its name");
        *APPEND(recording->list.cases, recording->list.count) = c;
    }
    return recording->list.count ? STATUS_OK
                                 : FAIL(STATUS_USAGE, "the baseline has no case that this build can measure");
}

struct trial {
    const struct run *baseline;
    const struct recording *recording;
    double threshold_percent;
};

static enum status mark_open(void *context, bool *open)
{
    const struct trial *trial = context;
    const struct case_list *all = &trial->recording->list;
    struct run so_far;
    enum status status = run_load(trial->recording->writer.folder.text, &so_far);
    if (status == STATUS_OK) {
        bool *wanted = comparison_open_cases(trial->baseline, &so_far, trial->threshold_percent);
        for (size_t i = 0; i < all->count; i++) {
            const struct record *record = run_find(&so_far, case_name(&all->cases[i]).text);
            open[i] = record && wanted[record - so_far.records];
        }
        free(wanted);
    }
    run_free(&so_far);
    return status;
}

enum status baseline_decide(const struct run *baseline, struct recording *recording, double threshold_percent)
{
    return repetition_measure_open(recording, mark_open, &(struct trial){baseline, recording, threshold_percent});
}

enum status baseline_verdict(const struct run *baseline, const struct run *run, const struct options *options)
{
    struct comparison comparison = comparison_of(baseline, run, options->threshold_percent);
    enum status status = comparison_report(&comparison, FORMAT_TEXT, options->draw_changes);
    comparison_free(&comparison);
    return status;
}
