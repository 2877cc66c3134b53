#include "recommendation.h"

#include "harness/analysis/ranking.h"
#include "harness/keys/key_summary.h"
#include "harness/workload/reference.h"
#include "sheet.h"

#include <inttypes.h>

struct answer {
    const struct question *question;
    bool on_cpu;
    struct ranking device, wall;
    const struct record *yardsticks[2];
    struct ranking choices; /* those of `device` that qualify */
};

static bool qualifies(const struct answer *answer, const struct record *record)
{
    const struct case_list *list = answer->question->cases;
    for (const struct bench_case *c = list->cases; c < list->cases + list->count; c++)
        if (text_equal(c->strategy->name, record->strategy))
            return c->strategy->in_kernel || !answer->question->in_kernel;
    return false;
}

static struct label source_file(const struct answer *answer, const struct record *record)
{
    return text_f(answer->on_cpu ? "kernels/cpu/%s.c" : "kernels/%s.cu", record->strategy);
}

static void print_workload(const struct answer *answer, const struct run *run)
{
    const struct reference *reference = answer->question->cases->cases->reference;
    print_paragraph(stdout, FORMAT_TEXT, "Workload: %s, on %s.", workload_caption(&run->records->workload, 0).text,
                    run_setting(run, "gpu"));
    if (!reference || !reference->hits)
        return;
    struct key_summary summary = key_summarise(reference->totals, reference->stream.counters);
    printf("%" PRIu64 " events hit %" PRIu64 " distinct keys; the top key, %" PRIu64 ", has %s%% of them.\n\n",
           reference->hits, summary.distinct, summary.top_key,
           text_figure(100.0 * (double)summary.top_count / (double)reference->hits).text);
}

static void add_row(const struct answer *answer, struct sheet *sheet, const struct record *r, const char *rank)
{
    const struct record *wall = ranking_find(&answer->wall, r->strategy);
    sheet_add(sheet, "%s", rank);
    sheet_add(sheet, "%s", r->strategy);
    sheet_add(sheet, "%s", text_duration(r->time_ns).text);
    sheet_add(sheet, "%s", wall ? text_duration(wall->time_ns).text : "");
    sheet_add(sheet, "%s", text_bytes(r->scratch_bytes).text);
    sheet_add(sheet, "%s",
              answer->on_cpu                  ? "-"
              : text_equal(r->family, "peer") ? "?"
                                              : text_bytes(r->shared_bytes).text);
    for (int i = 0; i < 2 && answer->question->yardsticks[i]; i++)
        sheet_add(sheet, "%s",
                  answer->yardsticks[i]
                      ? text_f("%sx", text_figure(answer->yardsticks[i]->time_ns / r->time_ns).text).text
                      : "-");
    sheet_add(sheet, "%s", source_file(answer, r).text);
}

static void print_ranking(const struct answer *answer)
{
    struct sheet sheet;
    struct label timing = axis_words(&answer->device.first->workload, AXIS_TIMING);
    sheet_start(&sheet, text_f("rank|strategy|>%s time|>wall time|>scratch|>shared", timing.text).text);
    for (int i = 0; i < 2 && answer->question->yardsticks[i]; i++)
        sheet_add_heading(&sheet, text_f("over %s", answer->question->yardsticks[i]).text, true);
    sheet_add_heading(&sheet, "source", false);
    for (size_t first = 0, end = 0; first < answer->choices.count; first = end) {
        end = ranking_tie_end(&answer->choices, first);
        for (size_t i = first; i < end; i++)
            add_row(answer, &sheet, answer->choices.ranked[i],
                    text_f("%zu%s", first + 1, end - first > 1 ? "=" : "").text);
    }
    sheet_finish(&sheet, stdout, FORMAT_TEXT);
    puts("\n= marks a tie. Wall time adds the host's launching and waiting. Shared memory is for each block.");
    for (const struct record *r = answer->device.first; r < answer->device.end; r++)
        if (r->status == CASE_SKIPPED && qualifies(answer, r))
            print_paragraph(stdout, FORMAT_TEXT, "Left out: %s: %s.", r->strategy, r->note);
}

static void print_choice(const struct answer *answer)
{
    const struct record *choice = ranking_simplest(&answer->choices);
    printf("\nUse %s%s: copy %s.\n", choice->strategy,
           answer->choices.tied > 1 ? ", the simplest of those tied for first" : "", source_file(answer, choice).text);
    if (answer->device.ceiling)
        printf("It runs at %.0f%% of the speed of counting nothing.\n",
               100 * answer->device.ceiling->time_ns / choice->time_ns);

    const struct record *own = ranking_find(&answer->wall, choice->strategy);
    for (size_t i = 0; own && i < answer->wall.count && !ranking_tie(answer->wall.ranked[i], own); i++)
        if (qualifies(answer, answer->wall.ranked[i])) {
            printf("If the host waits for each count, %s is faster: %s against %s.\n", answer->wall.ranked[i]->strategy,
                   text_duration(answer->wall.ranked[i]->time_ns).text, text_duration(own->time_ns).text);
            break;
        }
}

enum status recommendation_print(const struct question *question)
{
    const struct run *run = question->run;
    struct answer answer = {question, .on_cpu = run_is_on_cpu(run)};
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);) {
        if (ranking.first->workload.timing == TIMING_WALL)
            answer.wall = ranking;
        if (ranking.first->workload.timing != TIMING_WALL || !answer.device.first)
            answer.device = ranking;
    }
    for (int i = 0; i < 2 && question->yardsticks[i]; i++)
        answer.yardsticks[i] = ranking_find(&answer.device, question->yardsticks[i]);
    for (size_t i = 0; i < answer.device.count; i++)
        if (qualifies(&answer, answer.device.ranked[i]))
            answer.choices.ranked[answer.choices.count++] = answer.device.ranked[i];
    answer.choices.tied = ranking_tie_end(&answer.choices, 0);
    print_workload(&answer, run);
    print_ranking(&answer);
    if (!answer.choices.count)
        return FAIL(STATUS_UNJUDGED, "no exact strategy could count this workload within these limits");
    print_choice(&answer);
    return STATUS_OK;
}
