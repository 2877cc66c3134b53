#include "advice_parts.h"

#include "clock_warning.h"
#include "harness/keys/key_summary.h"
#include "harness/workload/reference.h"
#include "listing.h"
#include "speedup.h"

#include <inttypes.h>

#define SAY(advice, ...) print_paragraph(stdout, (advice)->question->format, __VA_ARGS__)

static void print_hits(const struct advice *advice, const struct reference *reference)
{
    const struct workload *w = advice->workload;
    const char *unit = workload_dimensions(w) > 1 ? "cell" : workload_has_bins(w) ? "bin" : "key";
    struct key_summary summary = key_summarise(reference->totals, (uint32_t)reference_totals(reference));
    struct label top = text_f("%" PRIu64, summary.top_key % w->stream.counters);
    if (w->rows > 1)
        TEXT_APPEND(top.text, " in row %" PRIu64, summary.top_key / w->stream.counters);
    SAY(advice, "%" PRIu64 " events hit %" PRIu64 " distinct %ss%s; the top %s, %s, has %s%% of them.", reference->hits,
        summary.distinct, unit, w->rows > 1 ? ", counting each row's apart" : "", unit, top.text,
        text_figure(100.0 * (double)summary.top_count / (double)reference->hits).text);
}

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
    if (reference->hits)
        print_hits(advice, reference);
    if (reference->hits < w->stream.events)
        SAY(advice, "Misses, which are read and not counted: %" PRIu64 " of %" PRIu64 " events.",
            w->stream.events - reference->hits, w->stream.events);
}

static void print_choice(const struct advice *advice)
{
    const struct record *choice = advice->choice;
    const char *why = advice->choices.tied > 1 ? ", the simplest of those tied for first" : "";
    fputs(advice->question->format == FORMAT_TEXT ? "\n" : "", stdout);
    SAY(advice, "Use %s%s.", choice->strategy, why);
    if (advice->device.ceiling)
        SAY(advice, "Counting takes %s times as long as only %s.",
            text_figure(choice->time_ns / advice->device.ceiling->time_ns).text, ceiling_work(advice->workload));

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
static void print_calls(const struct advice *advice)
{
    const struct record *library = advice->device.automatic, *choice = advice->choice;
    if (advice->question->nonzero)
        SAY(advice, "Key 0 stood for a non-zero element. On integers as they are, the calls below count the zeros; "
                    "take that total from the number of events.");
    if (!library)
        SAY(advice, "On a GPU the library counts with auto, which was not timed here:");
    else if (library == choice)
        SAY(advice, "The library runs auto:");
    else if (ranking_tie(choice, library))
        SAY(advice, "The library's auto is as fast, and needs no code copied:");
    else
        SAY(advice, "The library's auto takes %.2f times as long, and needs no code copied:",
            library->time_ns / choice->time_ns);
    const struct listing listing = {stdout, advice->question->format};
    listing_of_c(&listing, advice->workload);
    listing_of_python(&listing, advice->workload);
}

static void print_stored(const struct advice *advice)
{
    const struct record *stored = advice->stored;
    if (!record_timed(stored)) {
        SAY(advice, "Storing the keys for the library was not timed: %s.", stored->note);
        return;
    }
    struct label time = text_f("%s, %s times as long", text_duration(stored->time_ns).text,
                               text_figure(stored->time_ns / advice->choice->time_ns).text);
    if (stored->workload.source == SOURCE_SIMULATED)
        SAY(advice, "Storing the keys and counting them with the library takes %s, and needs %s.", time.text,
            text_bytes(stored->scratch_bytes).text);
    else
        SAY(advice, "Once the keys are stored, the library counts them in %s. Writing them is not in that time.",
            time.text);
    if (stored->time_ns < advice->choice->time_ns)
        SAY(advice, "For the library's lines to paste, ask again without --in-kernel.");
}

static void print_kernel(const struct advice *advice)
{
    const struct record *choice = advice->choice,
                        *header = fastest_in_role(&advice->choices,
                                                  advice->workload->rank_order ? ROLE_RANKER : ROLE_COUNTER);
    struct header_use use = {advice->workload->shared_limit, advice->workload->shared_limit};
    if (advice->stored)
        print_stored(advice);
    if (header != choice)
        SAY(advice, "The counting of %s is in %s, to copy.", choice->strategy, advice_source(advice, choice).text);
    if (!header)
        SAY(advice, "On a GPU, the device header counts inside any kernel. It was not timed here:");
    else if (header == choice)
        SAY(advice, "%s is the device header:", header->strategy);
    else if (ranking_tie(choice, header))
        SAY(advice, "The device header (%s) is as fast, and needs no code copied:", header->strategy);
    else
        SAY(advice, "The device header (%s) takes %.2f times as long, and needs no code copied:", header->strategy,
            header->time_ns / choice->time_ns);
    if (header)
        use = (struct header_use){use.sized, use.sized ? (uint32_t)header->shared_bytes : 0,
                                  advice->workload->rank_order ? 0 : (uint64_t)header->scratch_bytes,
                                  advice->workload->rank_order && text_equal(header->family, "shared")};
    listing_of_kernel(&(struct listing){stdout, advice->question->format}, advice->workload, use);
}

/* Beside a kernel's own ways, the library is timed without that kernel's limits. */
static bool is_as_asked(const struct workload *timed, const struct workload *asked)
{
    return timed->source == asked->source && timed->threads == asked->threads && timed->block == asked->block &&
           timed->shared_limit == asked->shared_limit;
}

static void find_stored(struct advice *advice, const struct ranking *ranking)
{
    bool by_wall = ranking->first->workload.timing == TIMING_WALL;
    for (const struct record *r = ranking->first; r < ranking->end; r++) {
        if (!text_equal(r->strategy, advice->question->stored))
            continue;
        if (by_wall && record_timed(r))
            advice->stored_wall = r;
        if (!by_wall || !advice->stored)
            advice->stored = r;
    }
}

static void work_out(struct advice *advice)
{
    const struct question *question = advice->question;
    for (struct ranking ranking = {0}; ranking_next(question->run, &ranking);) {
        if (question->stored)
            find_stored(advice, &ranking);
        if (!is_as_asked(&ranking.first->workload, advice->workload))
            continue;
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

/* The error repeats one of the reasons, since the answer that lists them may have gone to a file. */
static enum status refuse(const struct advice *advice)
{
    const struct record *r = advice->device.first;
    while (r < advice->device.end && !advice_left_out(advice, r))
        r++;
    if (r == advice->device.end)
        return FAIL(STATUS_UNJUDGED, "no exact strategy could count this workload; change it or the strategies");
    return FAIL(STATUS_UNJUDGED, "no exact strategy could count this workload (%s: %s); change it or the strategies",
                r->strategy, r->note);
}

enum status advice_print(const struct question *question)
{
    struct advice advice = {question, question->workload, .on_cpu = run_is_on_cpu(question->run)};
    bool prose = question->format != FORMAT_CSV;
    work_out(&advice);
    if (!advice.device.first)
        return FAIL(STATUS_USAGE, "none of these strategies can count inside a kernel; leave out --strategy");
    if (prose)
        print_workload(&advice);
    advice_print_table(&advice);
    if (!advice.choice)
        return refuse(&advice);
    if (prose) {
        struct label unsteady = clock_warning(question->run);
        print_choice(&advice);
        if (*unsteady.text)
            SAY(&advice, "%s", unsteady.text);
        (question->in_kernel ? print_kernel : print_calls)(&advice);
    }
    return STATUS_OK;
}
