#include "commands.h"

#include "bench/planning/cases.h"
#include "bench/preparation.h"
#include "bench/strategies.h"
#include "harness/base/memory.h"
#include "harness/measure/workspace.h"
#include "harness/report/formats/sheet.h"
#include "harness/verify/edge_cases.h"

#include <stdlib.h>

struct tally {
    const struct case_list *list;
    enum case_status *statuses; /* of each case */
    enum case_status worst;
    size_t checked;
    size_t crowded_out; /* cases that would fit, had the device more memory free */
    struct progress progress;
};

static enum status count_outcome(void *context, const struct bench_case *c, const struct outcome *outcome)
{
    struct tally *tally = context;
    tally->statuses[c - tally->list->cases] = outcome->status;
    tally->checked += outcome->status != CASE_SKIPPED;
    tally->crowded_out += text_equal(outcome->note, NOTE_NO_FREE_MEMORY);
    if (outcome->status > tally->worst)
        tally->worst = outcome->status;
    if (outcome->status >= CASE_FAILED) {
        progress_clear();
        printf("%s: %s (%s): %s\n", case_status_names[outcome->status], case_name(c).text, c->sweep.text,
               outcome->note);
        fflush(stdout);
    }
    progress_step(&tally->progress);
    return STATUS_OK;
}

/* A row for each strategy that had cases of this kind. */
static void add_rows(struct sheet *sheet, const struct tally *tally, const struct target *target,
                     const struct workload *kind, const char *suffix, size_t *overall)
{
    for (const struct strategy *const *strategy = strategies_for(target, kind); *strategy; strategy++) {
        size_t counts[CASE_MISCOUNT + 1] = {0}, cases = 0;
        for (size_t i = 0; i < tally->list->count; i++) {
            const struct bench_case *c = &tally->list->cases[i];
            if (c->strategy == *strategy && workload_registry(&c->workload) == workload_registry(kind)) {
                counts[tally->statuses[i]]++;
                overall[tally->statuses[i]]++;
                cases++;
            }
        }
        if (cases)
            sheet_add(sheet, "%s%s", (*strategy)->name, suffix);
        for (size_t status = 0; cases && status < LENGTH(counts); status++)
            sheet_add(sheet, "%zu", counts[status]);
    }
}

static void print_tally(const struct tally *tally, const struct target *target)
{
    size_t overall[CASE_MISCOUNT + 1] = {0};
    struct sheet sheet;
    sheet_start(&sheet, "strategy|>right|>lossy|>does not fit|>failed|>miscount");
    add_rows(&sheet, tally, target, &(struct workload){.rows = 1}, "", overall);
    add_rows(&sheet, tally, target, &(struct workload){.weight_type = WEIGHTS_U32}, " (weighted)", overall);
    add_rows(&sheet, tally, target, &(struct workload){.rows = 2}, " (rows)", overall);
    add_rows(&sheet, tally, target, &(struct workload){.rank_order = RANKS_ANY}, " (ranks)", overall);
    sheet_finish(&sheet, stdout, FORMAT_TEXT);
    if (tally->crowded_out)
        printf("%zu cases were skipped only because %s.\n", tally->crowded_out, NOTE_NO_FREE_MEMORY);
    printf("verify: %zu passed, %zu failed, %zu skipped\n", overall[CASE_OK] + overall[CASE_LOSSY],
           overall[CASE_FAILED] + overall[CASE_MISCOUNT], overall[CASE_SKIPPED]);
}

static bool is_asked_for(const struct options *options, const struct workload *workload)
{
    bool asked = !options->kinds || text_listed(options->kinds, edge_kind(workload));
    for (enum axis axis = 0; asked && axis < AXES; axis++) {
        struct axis_values values;
        if (!options->axes[axis] || axis_parse(axis, options->axes[axis], &values) != STATUS_OK)
            continue;
        asked = false;
        for (size_t i = 0; i < values.count; i++)
            asked |= values.values[i] == axis_get(workload, axis);
    }
    return asked;
}

static void list_cases(const struct options *options, const struct target *target, const struct edge_set *edges,
                       struct case_list *list)
{
    for (const struct edge_case *edge = edges->edges; edge < edges->edges + edges->count; edge++)
        for (const struct strategy *const *strategy = strategies_for(target, &edge->workload); *strategy; strategy++) {
            bool wanted = options->strategies ? text_listed(options->strategies, (*strategy)->name)
                                              : (*strategy)->exactness == EXACT;
            if (wanted && is_asked_for(options, &edge->workload) && edge_case_suits(edge, *strategy))
                *APPEND(list->cases, list->count) =
                    (struct bench_case){.strategy = *strategy, .workload = edge->workload, .sweep = edge->name};
        }
}

static enum status select_target(const struct options *options, struct target *target)
{
    const struct card *like = NULL;
    if (options->like)
        TRY(card_find(options->like, &like));
    TRY(target_select(options->device, target));
    if (like && !target_is_gpu(target))
        return FAIL(STATUS_USAGE, "--like holds a GPU to another card's limits, and this check is on the CPU");
    if (like)
        target_imitate(target, like);
    return STATUS_OK;
}

static void print_limit(const char *format, uint32_t planned, uint32_t wanted, uint32_t unit)
{
    printf(format, planned / unit);
    if (planned < wanted)
        printf(" (not its %u)", wanted / unit);
}

static void print_imitation(const struct card *like, const struct device_limits *planned)
{
    const struct device_limits *wanted = &like->limits;
    printf("Planning like the %s, as far as this card and build allow: ", like->model);
    print_limit("compute capability %u", planned->compute_capability, wanted->compute_capability, 1);
    print_limit(", %u SMs", planned->sm_count, wanted->sm_count, 1);
    print_limit(", %u threads an SM", planned->threads_per_sm, wanted->threads_per_sm, 1);
    print_limit(", %u KiB of shared memory a block", planned->shared_bytes_per_block, wanted->shared_bytes_per_block,
                1024);
    printf(".\nThis checks totals, not speed.\n");
}

enum status command_verify(const struct options *options)
{
    struct target target;
    struct device_limits limits;
    TRY(select_target(options, &target));
    TRY(strategies_check_names(options, &target, &(struct case_list){0}));
    TRY(options_check_list("kind", options->kinds, edge_kind_names));
    TRY(target_limits(&target, &limits));
    if (target.like)
        print_imitation(target.like, &limits);

    struct edge_set edges;
    struct case_list list = {0};
    struct reference_set references = {0};
    bool huge = options->full || target_is_gpu(&target);
    edge_set_make(&edges, options->quick ? EDGE_SMALL : huge ? EDGE_HUGE : EDGE_LARGE, &limits);
    list_cases(options, &target, &edges, &list);
    edge_set_fill(&edges, &list);
    struct tally tally = {.list = &list, .statuses = memory_zeroed(list.count, sizeof *tally.statuses)};
    fprintf(stderr, "Checking %zu cases on %s.\n", list.count, device_fact_value(&target.facts, "gpu"));

    enum status status = cases_check(&(struct filter){.strategies = options->strategies, .axes = options->axes}, &list);
    if (status == STATUS_OK)
        status = references_make(&references, &list, target.facts.memory_bytes);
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
    if (status == STATUS_OK && !tally.checked)
        status =
            FAIL(STATUS_UNJUDGED,
                 "nothing was checked, as no case fits; raise --max-scratch, or name another --strategy or --device");
    references_free(&references);
    edge_set_free(&edges);
    free(tally.statuses);
    free(list.cases);
    return status;
}
