#include "history.h"

#include "differences.h"
#include "harness/base/memory.h"
#include "overlay.h"

#include <stdlib.h>

/* How good a baseline a result makes. */
static int worth(const struct record *record)
{
    return (record->status != CASE_SKIPPED) + record_timed(record) + (record_timed(record) && record->timed_count > 1);
}

static bool is_in(const struct run *overlay, const struct record *record)
{
    const struct record *known = run_find(overlay, record->name);
    return known && known->rows == record->rows;
}

/* What better code gained must be kept, so such a step gives its case a new baseline. */
static void keep_gains(struct run *first, const struct era *era, const struct run *newest)
{
    const struct pairing *p = era->steps.pairings;
    for (const struct judged_case *c = p->cases; c < p->cases + p->count; c++) {
        const struct record *known = c->verdict == VERDICT_FASTER ? run_find(first, c->after->name) : NULL;
        if (known && c->after->log_times.mean < known->log_times.mean && era_causes(era, c) & OTHER_CODE &&
            !is_in(newest, c->after))
            overlay_put(first, c->after);
    }
}

static bool ever_troubled(const struct timeline *t, const struct run *card, const char *name)
{
    for (const struct era *era = t->eras; era < t->eras + t->era_count; era++) {
        const struct pairing *p = era->steps.pairings;
        for (const struct judged_case *c = p->cases; c < p->cases + p->count && case_is_finding(c); c++)
            if (c->after && text_equal(c->after->name, name) && runs_agree(&era->run, card, "gpu_uuid"))
                return true;
    }
    return false;
}

/* The first result of each case on a card, but for those that are also its newest; NULL if there is none. A case that
 * came after the first run may go again, unless it was in trouble. */
static const struct run *first_results(struct history *history, const struct timeline *t, const struct run *card,
                                       const struct run *newest)
{
    struct run *first = &history->overlays[history->overlay_count++];
    for (const struct run **run = t->runs; run < t->runs + t->run_count; run++)
        for (size_t i = 0, count = runs_agree(*run, card, "gpu_uuid") ? (*run)->count : 0; i < count; i++) {
            const struct record *r = &(*run)->records[i], *known = run_find(first, r->name);
            if (((*run)->incomplete && r->status != CASE_MISCOUNT) || is_in(newest, r) ||
                (known && worth(known) >= worth(r)))
                continue;
            if (first->count && r->folder != first->folder && !run_find(newest, r->name) &&
                !ever_troubled(t, card, r->name))
                continue;
            if (!first->count)
                *first = (struct run){.folder = (*run)->folder, .environment = (*run)->environment};
            overlay_put(first, r);
        }
    for (const struct era *era = t->eras; era < t->eras + t->era_count; era++)
        if (runs_agree(&era->run, card, "gpu_uuid"))
            keep_gains(first, era, newest);
    return first->count ? first : NULL;
}

/* `era` is the card's first on the newest driver. */
static void check_card(struct history *history, const struct timeline *t, const struct era *era)
{
    struct run *newest = &history->overlays[history->overlay_count++];
    for (const struct run **run = t->runs; run < t->runs + t->run_count; run++)
        if (runs_agree(*run, &era->run, "gpu_uuid") && runs_agree(*run, &era->run, "driver_version")) {
            overlay_update(newest, *run);
            if (run_is_all_skipped(*run) && !newest->incomplete)
                newest->incomplete = "every case of the newest run was skipped";
        }
    const struct run *own = first_results(history, t, &era->run, newest);
    bool stand_in = era->steps.pairings->stand_in;
    if (own || !stand_in)
        comparison_add(&history->check, own, newest);
    if (stand_in)
        comparison_add(&history->check, first_results(history, t, &era->previous->run, newest), newest)->stand_in =
            true;
}

static void check_model(struct history *history, const struct timeline *t)
{
    const struct era *end = t->eras + t->era_count, *start = end - 1;
    while (start > t->eras && runs_agree(&start[-1].run, &start->run, "driver_version"))
        start--;
    for (const struct era *era = start; era < end; era++) {
        const struct era *earliest = start;
        while (!runs_agree(&earliest->run, &era->run, "gpu_uuid"))
            earliest++;
        if (earliest == era)
            check_card(history, t, era);
    }
}

void history_make(struct history *history, const struct collection *runs, double threshold_percent)
{
    /* A card has its newest results, its first, and those of a stand-in. */
    *history = (struct history){.check.threshold_percent = threshold_percent,
                                .overlays = memory_zeroed(3 * runs->count, sizeof *history->overlays)};
    for (const struct run *run = runs->runs; run < runs->runs + runs->count; run++) {
        size_t known = 0;
        while (known < history->count && !text_equal(history->timelines[known].gpu, run_setting(run, "gpu")))
            known++;
        if (known < history->count)
            continue;
        *APPEND(history->timelines, history->count) = timeline_make(runs, run_setting(run, "gpu"), threshold_percent);
        check_model(history, &history->timelines[known]);
    }
    /* A new card needs no baseline only if another has one. */
    struct comparison *check = &history->check;
    bool compared = false;
    for (size_t i = 0; i < check->count; i++)
        compared |= !check->pairings[i].newcomer;
    for (size_t i = 0; i < check->count; i++)
        check->pairings[i].newcomer &= compared;
    comparison_judge(check);
}

void history_free(struct history *history)
{
    for (size_t i = 0; i < history->count; i++)
        timeline_free(&history->timelines[i]);
    for (size_t i = 0; i < history->overlay_count; i++)
        overlay_free(&history->overlays[i]);
    comparison_free(&history->check);
    free(history->timelines);
    free(history->overlays);
}
