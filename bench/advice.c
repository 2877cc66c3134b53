#include "advice.h"

#include "harness/analysis/axes.h"
#include "harness/analysis/ranking.h"
#include "harness/keys/key_summary.h"
#include "harness/report/sheet.h"

#include <inttypes.h>

struct advice {
    const struct recording *recording;
    bool on_cpu, in_kernel;
    struct ranking device, wall;
    const struct record *yardsticks[2];
    struct ranking choices; /* those of `device` that qualify */
};

static bool qualifies(const struct advice *advice, const struct record *record)
{
    const struct case_list *list = &advice->recording->list;
    for (const struct bench_case *c = list->cases; c < list->cases + list->count; c++)
        if (text_equal(c->strategy->name, record->strategy))
            return c->strategy->in_kernel || !advice->in_kernel;
    return false;
}

static struct label source_file(const struct advice *advice, const struct record *record)
{
    return text_f(advice->on_cpu ? "kernels/cpu/%s.c" : "kernels/%s.cu", record->strategy);
}

static void print_workload(const struct advice *advice, const struct run *run)
{
    const struct reference *reference = advice->recording->list.cases->reference;
    print_paragraph(stdout, FORMAT_TEXT, "Workload: %s, on %s.", axis_describe_rest(run->records, ALONG_NOTHING).text,
                    run_setting(run, "gpu"));
    if (!reference || !reference->hits)
        return;
    struct key_summary summary = key_summarise(reference->totals, reference->stream.counters);
    printf("%" PRIu64 " events hit %" PRIu64 " distinct keys; the top key, %" PRIu64 ", has %s%% of them.\n\n",
           reference->hits, summary.distinct, summary.top_key,
           text_figure(100.0 * (double)summary.top_count / (double)reference->hits).text);
}

static void add_row(const struct advice *advice, struct sheet *sheet, const struct record *r, const char *rank)
{
    const struct record *wall = ranking_find(&advice->wall, r->strategy);
    sheet_add(sheet, "%s", rank);
    sheet_add(sheet, "%s", r->strategy);
    sheet_add(sheet, "%s", text_duration(r->time_ns).text);
    sheet_add(sheet, "%s", wall ? text_duration(wall->time_ns).text : "");
    sheet_add(sheet, "%s", text_bytes(r->scratch_bytes).text);
    sheet_add(sheet, "%s",
              advice->on_cpu                  ? "-"
              : text_equal(r->family, "peer") ? "?"
                                              : text_bytes(r->shared_bytes).text);
    for (int i = 0; i < (advice->on_cpu ? 1 : 2); i++)
        sheet_add(sheet, "%s",
                  advice->yardsticks[i]
                      ? text_f("%sx", text_figure(advice->yardsticks[i]->time_ns / r->time_ns).text).text
                      : "-");
    sheet_add(sheet, "%s", source_file(advice, r).text);
}

static void print_ranking(const struct advice *advice)
{
    struct sheet sheet;
    sheet_start(&sheet,
                advice->on_cpu
                    ? "rank|strategy|>device time|>wall time|>scratch|>shared|>over cpu_atomic|source"
                    : "rank|strategy|>device time|>wall time|>scratch|>shared|>over global_atomic|>over cub|source");
    for (size_t first = 0, end = 0; first < advice->choices.count; first = end) {
        end = ranking_tie_end(&advice->choices, first);
        for (size_t i = first; i < end; i++)
            add_row(advice, &sheet, advice->choices.ranked[i],
                    text_f("%zu%s", first + 1, end - first > 1 ? "=" : "").text);
    }
    sheet_finish(&sheet, stdout, FORMAT_TEXT);
    puts("\n= marks a tie. Wall time adds the host's launching and waiting. Shared memory is for each block.");
    for (const struct record *r = advice->device.first; r < advice->device.end; r++)
        if (r->status == CASE_SKIPPED && qualifies(advice, r))
            print_paragraph(stdout, FORMAT_TEXT, "Left out: %s: %s.", r->strategy, r->note);
}

static void print_choice(const struct advice *advice)
{
    const struct record *choice = ranking_simplest(&advice->choices);
    printf("\nUse %s%s: copy %s.\n", choice->strategy,
           advice->choices.tied > 1 ? ", the simplest of those tied for first" : "", source_file(advice, choice).text);
    if (advice->device.ceiling)
        printf("It runs at %.0f%% of the speed of counting nothing.\n",
               100 * advice->device.ceiling->time_ns / choice->time_ns);

    const struct record *own = ranking_find(&advice->wall, choice->strategy);
    for (size_t i = 0; own && i < advice->wall.count && !ranking_tie(advice->wall.ranked[i], own); i++)
        if (qualifies(advice, advice->wall.ranked[i])) {
            printf("If the host waits for each count, %s is faster: %s against %s.\n", advice->wall.ranked[i]->strategy,
                   text_duration(advice->wall.ranked[i]->time_ns).text, text_duration(own->time_ns).text);
            break;
        }
}

enum status advice_print(const struct recording *recording, const struct run *run, bool in_kernel)
{
    struct advice advice = {recording, !target_is_gpu(&recording->target), .in_kernel = in_kernel};
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);)
        *(text_equal(ranking.first->timing, "device") ? &advice.device : &advice.wall) = ranking;
    advice.yardsticks[0] = ranking_find(&advice.device, advice.on_cpu ? "cpu_atomic" : "global_atomic");
    advice.yardsticks[1] = ranking_find(&advice.device, "cub");
    for (size_t i = 0; i < advice.device.count; i++)
        if (qualifies(&advice, advice.device.ranked[i]))
            advice.choices.ranked[advice.choices.count++] = advice.device.ranked[i];
    advice.choices.tied = ranking_tie_end(&advice.choices, 0);
    print_workload(&advice, run);
    print_ranking(&advice);
    if (!advice.choices.count)
        return FAIL(STATUS_UNJUDGED, "no exact strategy could count this workload within these limits");
    print_choice(&advice);
    return STATUS_OK;
}
