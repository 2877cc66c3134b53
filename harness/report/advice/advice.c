#include "advice_parts.h"

#include "clock_warning.h"
#include "harness/keys/key_summary.h"
#include "harness/workload/reference.h"

#include <inttypes.h>

#define SAY(advice, ...) print_paragraph(stdout, (advice)->question->format, __VA_ARGS__)

static void print_workload(const struct advice *advice)
{
    const struct workload *w = advice->workload;
    const struct key_array *file = w->stream.file;
    const struct reference *reference = advice->question->cases->cases->reference;
    SAY(advice, "Workload: %s, on %s.", workload_caption(w, 0).text, run_setting(advice->question->run, "gpu"));
    SAY(advice, "Every strategy is timed on %s keys.%s%s", axis_text(w, AXIS_KEY_TYPE).text,
        file && *file->type_notes ? " " : "", file ? file->type_notes : "");
    if (file && *file->value_notes)
        SAY(advice, "%s", file->value_notes);
    if (file && w->weight_type && !file->weights)
        SAY(advice, "The weights are generated; --weight-file or --weight-column gives your own.");
    if (!reference)
        return;
    struct key_summary summary = key_summarise(reference->totals, w->stream.counters);
    if (reference->hits)
        SAY(advice, "%" PRIu64 " events hit %" PRIu64 " distinct %s; the top %s, %" PRIu64 ", has %s%% of them.",
            reference->hits, summary.distinct, w->key_type == KEY_F32 ? "bins" : "keys",
            w->key_type == KEY_F32 ? "bin" : "key", summary.top_key,
            text_figure(100.0 * (double)summary.top_count / (double)reference->hits).text);
    if (reference->hits < w->stream.events)
        SAY(advice, "Misses, which are read and not counted: %" PRIu64 " of %" PRIu64 " events.",
            w->stream.events - reference->hits, w->stream.events);
}

static void print_choice(const struct advice *advice)
{
    const struct record *choice = advice->choice;
    const char *why = advice->choices.tied > 1 ? ", the simplest of those tied for first" : "";
    fputs(advice->question->format == FORMAT_TEXT ? "\n" : "", stdout);
    if (advice->question->in_kernel)
        SAY(advice, "Use %s%s: copy %s's counting into your kernel, as examples/own_kernel.cu does.", choice->strategy,
            why, advice_source(advice, choice).text);
    else
        SAY(advice, "Use %s%s.", choice->strategy, why);
    if (advice->device.ceiling)
        SAY(advice, "It runs at %.0f%% of the speed of counting nothing.",
            100 * advice->device.ceiling->time_ns / choice->time_ns);

    const struct record *own = ranking_find(&advice->wall, choice->strategy);
    for (size_t i = 0; own && i < advice->wall.count && !ranking_tie(advice->wall.ranked[i], own); i++)
        if (advice_candidate(advice, advice->wall.ranked[i])) {
            SAY(advice, "If the host waits for each count, %s is faster: %s against %s.",
                advice->wall.ranked[i]->strategy, text_duration(advice->wall.ranked[i]->time_ns).text,
                text_duration(own->time_ns).text);
            break;
        }
}

/* The library runs `auto`, so the reader must hear what that costs beside the choice. */
static void introduce_calls(const struct advice *advice)
{
    const struct record *library = advice->device.automatic, *choice = advice->choice;
    if (advice->question->nonzero)
        SAY(advice, "Key 0 stood for a non-zero element. On integers as they are, the calls below count the zeros; "
                    "take that total from the number of events.");
    if (advice->question->in_kernel)
        SAY(advice, "If you store the keys instead, the library counts them with auto:");
    else if (!library)
        SAY(advice, "On a GPU the library counts with auto, which was not timed here:");
    else if (library == choice)
        SAY(advice, "The library runs auto:");
    else if (ranking_tie(choice, library))
        SAY(advice, "The library's auto is as fast, and needs no code copied:");
    else
        SAY(advice, "The library's auto takes %.2f times as long, and needs no code copied:",
            library->time_ns / choice->time_ns);
}

static void work_out(struct advice *advice)
{
    const struct question *question = advice->question;
    for (struct ranking ranking = {0}; ranking_next(question->run, &ranking);) {
        if (ranking.first->workload.timing == TIMING_WALL)
            advice->wall = ranking;
        if (ranking.first->workload.timing != TIMING_WALL || !advice->device.first)
            advice->device = ranking;
    }
    for (int i = 0; i < 2 && question->yardsticks[i]; i++)
        advice->yardsticks[i] = ranking_find(&advice->device, question->yardsticks[i]);
    for (size_t i = 0; i < advice->device.count; i++)
        if (advice_candidate(advice, advice->device.ranked[i]))
            advice->choices.ranked[advice->choices.count++] = advice->device.ranked[i];
    advice->choices.tied = ranking_tie_end(&advice->choices, 0);
    advice->choice = advice->choices.count ? ranking_simplest(&advice->choices) : NULL;
}

enum status advice_print(const struct question *question)
{
    struct advice advice = {question, &question->cases->cases->workload, .on_cpu = run_is_on_cpu(question->run)};
    bool prose = question->format != FORMAT_CSV;
    work_out(&advice);
    if (prose)
        print_workload(&advice);
    advice_print_table(&advice);
    if (!advice.choice)
        return FAIL(STATUS_UNJUDGED, "no exact strategy could count this workload within these limits");
    if (prose) {
        struct label unsteady = clock_warning(question->run);
        print_choice(&advice);
        if (*unsteady.text)
            SAY(&advice, "%s", unsteady.text);
        introduce_calls(&advice);
        advice_print_calls(advice.workload, question->format);
    }
    return STATUS_OK;
}
