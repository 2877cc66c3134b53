#include "commands.h"

#include "bench/preparation.h"
#include "bench/strategies.h"
#include "harness/base/memory.h"
#include "harness/report/sheet.h"
#include "harness/workload/edge_cases.h"

#include <stdlib.h>

struct tally {
    const struct case_list *list;
    enum case_status *statuses; /* of each case */
    enum case_status worst;
    struct progress progress;
};

static enum status count_outcome(void *context, const struct bench_case *c, const struct outcome *outcome)
{
    struct tally *tally = context;
    tally->statuses[c - tally->list->cases] = outcome->status;
    if (outcome->status > tally->worst)
        tally->worst = outcome->status;
    if (outcome->status >= CASE_FAILED) {
        progress_clear();
        printf("%s: %s (%s): %s\n", case_status_names[outcome->status], case_name(c).text, c->sweep.text,
               outcome->note);
    }
    progress_step(&tally->progress);
    return STATUS_OK;
}

static void print_tally(const struct tally *tally, const struct target *target)
{
    size_t overall[CASE_MISCOUNT + 1] = {0};
    struct sheet sheet;
    sheet_start(&sheet, "strategy|>right|>lossy|>does not fit|>failed|>miscount");
    for (const struct strategy *const *strategy = strategies_for(target, &(struct workload){0}); *strategy;
         strategy++) {
        size_t counts[LENGTH(overall)] = {0}, cases = 0;
        for (size_t i = 0; i < tally->list->count; i++)
            if (tally->list->cases[i].strategy == *strategy) {
                counts[tally->statuses[i]]++;
                overall[tally->statuses[i]]++;
                cases++;
            }
        if (cases)
            sheet_add(&sheet, "%s", (*strategy)->name);
        for (size_t status = 0; cases && status < LENGTH(counts); status++)
            sheet_add(&sheet, "%zu", counts[status]);
    }
    sheet_finish(&sheet, stdout, FORMAT_TEXT);
    printf("verify: %zu passed, %zu failed, %zu skipped\n", overall[CASE_OK] + overall[CASE_LOSSY],
           overall[CASE_FAILED] + overall[CASE_MISCOUNT], overall[CASE_SKIPPED]);
}

static void list_cases(const struct options *options, const struct target *target, const struct edge_set *edges,
                       struct case_list *list)
{
    for (const struct strategy *const *strategy = strategies_for(target, &(struct workload){0}); *strategy;
         strategy++) {
        if (options->strategies ? !text_listed(options->strategies, (*strategy)->name)
                                : (*strategy)->exactness != EXACT)
            continue;
        for (const struct edge_case *edge = edges->edges; edge < edges->edges + edges->count; edge++) {
            struct bench_case *c = APPEND(list->cases, list->count);
            *c = (struct bench_case){.strategy = *strategy, .workload = edge->workload, .sweep = edge->name};
        }
    }
}

enum status command_verify(const struct options *options)
{
    struct target target;
    TRY(target_select(options->device, &target));
    TRY(strategies_check_names(options, &target, &(struct case_list){0}));

    struct edge_set edges;
    struct case_list list = {0};
    struct reference_set references;
    bool huge = options->full || target_is_gpu(&target);
    edge_set_make(&edges, options->quick ? EDGE_SMALL : huge ? EDGE_HUGE : EDGE_LARGE);
    list_cases(options, &target, &edges, &list);
    struct tally tally = {.list = &list, .statuses = memory_zeroed(list.count, sizeof *tally.statuses)};
    fprintf(stderr, "Checking %zu cases on %s.\n", list.count, device_fact_value(&target.facts, "gpu"));

    enum status status = references_make(&references, &list, target.facts.memory_bytes);
    if (status == STATUS_OK) {
        progress_start(&tally.progress, list.count);
        progress_pass(&tally.progress, "checking");
        status = supervise_pass(
            &(struct supervision){&target, prepare_settings(options, TO_CHECK), count_outcome, &tally}, &list);
        progress_clear();
    }
    if (status == STATUS_OK) {
        print_tally(&tally, &target);
        status = supervise_exit_status(tally.worst);
    }
    references_free(&references);
    edge_set_free(&edges);
    free(tally.statuses);
    free(list.cases);
    return status;
}
