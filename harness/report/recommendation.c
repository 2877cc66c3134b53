#include "recommendation_answer.h"

#include "clock_warning.h"
#include "harness/keys/key_summary.h"
#include "harness/workload/reference.h"

#include <inttypes.h>

#define SAY(answer, ...) print_paragraph(stdout, (answer)->question->format, __VA_ARGS__)

static void print_workload(const struct answer *answer)
{
    const struct workload *w = answer->workload;
    const struct key_array *file = w->stream.file;
    const struct reference *reference = answer->question->cases->cases->reference;
    SAY(answer, "Workload: %s, on %s.", workload_caption(w, 0).text, run_setting(answer->question->run, "gpu"));
    SAY(answer, "Every strategy is timed on %s keys.%s%s", axis_text(w, AXIS_KEY_TYPE).text,
        file && *file->type_notes ? " " : "", file ? file->type_notes : "");
    if (file && *file->value_notes)
        SAY(answer, "%s", file->value_notes);
    if (file && w->weight_type && !file->weights)
        SAY(answer, "The weights are generated; --weight-file or --weight-column gives your own.");
    if (!reference)
        return;
    struct key_summary summary = key_summarise(reference->totals, w->stream.counters);
    if (reference->hits)
        SAY(answer, "%" PRIu64 " events hit %" PRIu64 " distinct %s; the top %s, %" PRIu64 ", has %s%% of them.",
            reference->hits, summary.distinct, w->key_type == KEY_F32 ? "bins" : "keys",
            w->key_type == KEY_F32 ? "bin" : "key", summary.top_key,
            text_figure(100.0 * (double)summary.top_count / (double)reference->hits).text);
    if (reference->hits < w->stream.events)
        SAY(answer, "Misses, which are read and not counted: %" PRIu64 " of %" PRIu64 " events.",
            w->stream.events - reference->hits, w->stream.events);
}

static void print_choice(const struct answer *answer)
{
    const struct record *choice = answer->choice;
    const char *why = answer->choices.tied > 1 ? ", the simplest of those tied for first" : "";
    fputs(answer->question->format == FORMAT_TEXT ? "\n" : "", stdout);
    if (answer->question->in_kernel)
        SAY(answer, "Use %s%s: copy %s's counting into your kernel, as examples/own_kernel.cu does.", choice->strategy,
            why, answer_source(answer, choice).text);
    else
        SAY(answer, "Use %s%s.", choice->strategy, why);
    if (answer->device.ceiling)
        SAY(answer, "It runs at %.0f%% of the speed of counting nothing.",
            100 * answer->device.ceiling->time_ns / choice->time_ns);

    const struct record *own = ranking_find(&answer->wall, choice->strategy);
    for (size_t i = 0; own && i < answer->wall.count && !ranking_tie(answer->wall.ranked[i], own); i++)
        if (answer_candidate(answer, answer->wall.ranked[i])) {
            SAY(answer, "If the host waits for each count, %s is faster: %s against %s.",
                answer->wall.ranked[i]->strategy, text_duration(answer->wall.ranked[i]->time_ns).text,
                text_duration(own->time_ns).text);
            break;
        }
}

/* The library runs `auto`, so the reader must hear what that costs beside the choice. */
static void introduce_calls(const struct answer *answer)
{
    const struct record *library = ranking_find(&answer->device, "auto"), *choice = answer->choice;
    if (answer->question->nonzero)
        SAY(answer, "Key 0 stood for a non-zero element. On integers as they are, the calls below count the zeros; "
                    "take that total from the number of events.");
    if (answer->question->in_kernel)
        SAY(answer, "If you store the keys instead, the library counts them with auto:");
    else if (!library)
        SAY(answer, "On a GPU the library counts with auto, which was not timed here:");
    else if (library == choice)
        SAY(answer, "The library runs auto:");
    else if (ranking_tie(choice, library))
        SAY(answer, "The library's auto is as fast, and needs no code copied:");
    else
        SAY(answer, "The library's auto takes %.2f times as long, and needs no code copied:",
            library->time_ns / choice->time_ns);
}

static void work_out(struct answer *answer)
{
    const struct question *question = answer->question;
    for (struct ranking ranking = {0}; ranking_next(question->run, &ranking);) {
        if (ranking.first->workload.timing == TIMING_WALL)
            answer->wall = ranking;
        if (ranking.first->workload.timing != TIMING_WALL || !answer->device.first)
            answer->device = ranking;
    }
    for (int i = 0; i < 2 && question->yardsticks[i]; i++)
        answer->yardsticks[i] = ranking_find(&answer->device, question->yardsticks[i]);
    for (size_t i = 0; i < answer->device.count; i++)
        if (answer_candidate(answer, answer->device.ranked[i]))
            answer->choices.ranked[answer->choices.count++] = answer->device.ranked[i];
    answer->choices.tied = ranking_tie_end(&answer->choices, 0);
    answer->choice = answer->choices.count ? ranking_simplest(&answer->choices) : NULL;
}

enum status recommendation_print(const struct question *question)
{
    struct answer answer = {question, &question->cases->cases->workload, .on_cpu = run_is_on_cpu(question->run)};
    bool prose = question->format != FORMAT_CSV;
    work_out(&answer);
    if (prose)
        print_workload(&answer);
    recommendation_print_table(&answer);
    if (!answer.choice)
        return FAIL(STATUS_UNJUDGED, "no exact strategy could count this workload within these limits");
    if (prose) {
        struct label unsteady = clock_warning(question->run);
        print_choice(&answer);
        if (*unsteady.text)
            SAY(&answer, "%s", unsteady.text);
        introduce_calls(&answer);
        recommendation_print_calls(answer.workload, question->format);
    }
    return STATUS_OK;
}
