#include "timeline.h"

#include "causes.h"
#include "harness/base/memory.h"

#include <math.h>
#include <stdlib.h>

/* Where a case stands on a card. An era is held against this, its last step, so that a slow creep is found too. */
struct level {
    const struct record *record;
    const struct era *era;
    double debt; /* the slowdown that has not been undone, as a logarithm */
};

/* Where all stand after an era. */
struct standing {
    struct level *levels; /* one for each of the timeline's cases */
    double overall_debt;
};

static int compare_names(const void *left, const void *right)
{
    return strcmp((*(const struct record *const *)left)->name, (*(const struct record *const *)right)->name);
}

/* NULL if the case is not among the first `count`. */
static const struct record **find_case(const struct timeline *timeline, size_t count, const struct record *record)
{
    return count ? bsearch(&record, timeline->cases, count, sizeof record, compare_names) : NULL;
}

static void gather_cases(struct timeline *timeline)
{
    for (size_t i = 0; i < timeline->eras.count; i++) {
        const struct run *run = &timeline->eras.eras[i].pooled;
        size_t known = timeline->case_count;
        for (size_t r = 0; r < run->count; r++)
            if (!find_case(timeline, known, &run->records[r]))
                *APPEND(timeline->cases, timeline->case_count) = &run->records[r];
        if (timeline->case_count > known)
            qsort(timeline->cases, timeline->case_count, sizeof *timeline->cases, compare_names);
    }
}

static bool changes_card(const struct era *era)
{
    return era->previous && !runs_agree(&era->previous->pooled, &era->pooled, "gpu_uuid");
}

static void compare_era(const struct timeline *timeline, const struct era *era, const struct level *levels,
                        struct comparison *comparison)
{
    const struct run *before = era->previous ? &era->previous->pooled : NULL;
    *APPEND(comparison->pairings, comparison->count) = (struct pairing){before, &era->pooled, .newcomer = !before};
    for (size_t i = 0; i < timeline->case_count; i++) {
        const struct record *now = run_find(&era->pooled, timeline->cases[i]->name);
        const struct record *last = before && era->runs ? run_find(before, timeline->cases[i]->name) : NULL;
        /* A case that is gone is missed once. */
        bool gone = !now || now->status == CASE_SKIPPED;
        if (now || (last && last->status != CASE_SKIPPED))
            changes_add(&comparison->list, 0, gone ? last : levels[i].record, now);
    }
    comparison_judge(comparison);
}

/* A step that came all at once is blamed on what changed just then, and a creep on all that changed since its level. */
static unsigned causes_of_step(const struct stage *stage, const struct change *change, const struct level *level)
{
    const struct run *before = &stage->era->previous->pooled, *after = &stage->era->pooled;
    struct change last = {.before = run_find(before, change->after->name), .after = change->after};
    if (last.before && record_timed(last.before) &&
        fabs(100 * expm1(last.after->log_times.mean - last.before->log_times.mean)) > change->threshold_percent)
        return causes_of_change(before, after, stage->differences, &last);
    return causes_of_change(&level->era->pooled, after, differences_between(&level->era->pooled, after), change);
}

static void take_change(struct stage *stage, const struct change *change, struct level *level)
{
    bool stepped = change->verdict == VERDICT_SLOWER || change->verdict == VERDICT_FASTER;
    bool trouble =
        change->verdict == VERDICT_UNDECIDED ? change->suspect || !change->tested : change->verdict < VERDICT_UNDECIDED;
    if (change->gates && (stepped || trouble))
        *APPEND(stage->steps, stage->step_count) =
            (struct step){*change, stepped ? causes_of_step(stage, change, level) : 0};
    if (change->gates && stepped && !changes_card(stage->era))
        level->debt = fmax(0, level->debt + change->test.difference);
    if (!change->after || !record_timed(change->after) || change->verdict == VERDICT_TURNED_LOSSY)
        return;
    bool all_move = stage->overall.verdict != VERDICT_SAME || changes_card(stage->era);
    if (stepped || all_move || !level->record || level->record->log_times.count < 2)
        *level = (struct level){change->after, stage->era, level->debt};
}

static void judge_stage(struct timeline *timeline, size_t index, struct standing *standing, double threshold_percent)
{
    const struct era *era = &timeline->eras.eras[index], *other = era->previous ? era->previous : index ? era - 1 : era;
    struct comparison comparison = {.threshold_percent = threshold_percent, .repeats = timeline->eras.count - 1};
    compare_era(timeline, era, standing->levels, &comparison);
    const struct pairing *pairing = comparison.pairings;
    struct stage *stage = &timeline->stages[index];
    *stage = (struct stage){era,
                            differences_between(&other->pooled, &era->pooled),
                            .judged = pairing_judged(pairing),
                            .overall = pairing->overall,
                            .status = pairing->status,
                            .in_doubt = pairing->in_doubt,
                            .reason = text_new("%s", pairing->reason)};
    memcpy(stage->tally, pairing->tally, sizeof stage->tally);
    for (size_t i = 0; i < pairing->count; i++) {
        const struct record **found = find_case(timeline, timeline->case_count, change_record(&pairing->changes[i]));
        take_change(stage, &pairing->changes[i], &standing->levels[found - timeline->cases]);
    }
    if (stage->overall.verdict != VERDICT_SAME && !changes_card(era))
        standing->overall_debt = fmax(0, standing->overall_debt + log1p(stage->overall.percent / 100));
    /* Healthy cards differ, so a slowdown that came with another card proves nothing. */
    if (stage->status == STATUS_WRONG && changes_card(era) && !stage->tally[VERDICT_MISCOUNT] &&
        !stage->tally[VERDICT_TURNED_LOSSY]) {
        free(stage->reason);
        stage->reason = text_new("%s, but on another card", pairing->reason);
        stage->status = STATUS_UNJUDGED;
        stage->in_doubt = true;
    }
    comparison_free(&comparison);
}

static void worsen(enum status *status, enum status other)
{
    *status = *status == STATUS_WRONG || other == STATUS_OK ? *status : other;
}

static void take_stock(struct timeline *timeline, const struct stage *stage, const struct standing *standing,
                       double threshold_percent)
{
    size_t owing = 0;
    for (size_t i = 0; i < timeline->case_count; i++) {
        const struct record *r = standing->levels[i].record;
        owing += r && run_find(&stage->era->pooled, r->name) &&
                 100 * expm1(standing->levels[i].debt) >
                     fmax(threshold_percent, 100 * noise_resolution(&r->noise, &r->log_times));
    }
    struct sentence reason = {""};
    TEXT_SET(reason.text, "%s", stage->reason);
    enum status status = stage->status;
    double overall_percent = 100 * expm1(standing->overall_debt);
    if (status != STATUS_WRONG && (owing || overall_percent > stage->overall.limit_percent)) {
        status = STATUS_WRONG;
        TEXT_JOIN(reason.text, "; ", "%s still slower since an earlier step",
                  owing ? text_f("%zu", owing).text : text_f("%.1f%% overall", overall_percent).text);
    }
    if (status != STATUS_OK)
        TEXT_JOIN(timeline->reason, "; ", "%s on driver %s: %s", era_setting(stage->era, "gpu_uuid"),
                  era_setting(stage->era, "driver_version"), reason.text);
    worsen(&timeline->status, status);
    timeline->compared |= stage->era->previous != NULL;
}

static void make_timeline(struct timeline *timeline, const struct collection *runs, const char *gpu,
                          double threshold_percent)
{
    *timeline = (struct timeline){.gpu = gpu, .eras = eras_make(runs, gpu, threshold_percent)};
    gather_cases(timeline);
    size_t count = timeline->eras.count;
    struct standing *standings = memory_zeroed(count, sizeof *standings);
    timeline->stages = memory_zeroed(count, sizeof *timeline->stages);
    for (size_t i = 0; i < count; i++) {
        const struct era *era = &timeline->eras.eras[i];
        standings[i].levels = memory_zeroed(timeline->case_count, sizeof(struct level));
        if (era->previous) {
            const struct standing *last = &standings[era->previous - timeline->eras.eras];
            memcpy(standings[i].levels, last->levels, timeline->case_count * sizeof(struct level));
            standings[i].overall_debt = last->overall_debt;
        }
        judge_stage(timeline, i, &standings[i], threshold_percent);
        if (era->latest)
            take_stock(timeline, &timeline->stages[i], &standings[i], threshold_percent);
    }
    for (size_t i = 0; i < count; i++)
        free(standings[i].levels);
    free(standings);
}

void history_make(struct history *history, const struct collection *runs, double threshold_percent)
{
    *history = (struct history){.threshold_percent = threshold_percent};
    bool compared = false;
    for (const struct run *run = runs->runs; run < runs->runs + runs->count; run++) {
        size_t known = 0;
        while (known < history->count && !text_equal(history->timelines[known].gpu, run_setting(run, "gpu")))
            known++;
        if (known < history->count)
            continue;
        struct timeline *timeline = APPEND(history->timelines, history->count);
        make_timeline(timeline, runs, run_setting(run, "gpu"), threshold_percent);
        if (timeline->status != STATUS_OK)
            TEXT_JOIN(history->reason, "; ", "%s", timeline->reason);
        worsen(&history->status, timeline->status);
        compared |= timeline->compared;
    }
    if (!compared) {
        TEXT_JOIN(history->reason, "; ", "no model has runs from before and after a change to compare");
        worsen(&history->status, STATUS_UNJUDGED);
    }
}

double timeline_percent(const struct timeline *timeline, size_t era, const char *family)
{
    struct moments ratios = {0};
    const struct run *run = &timeline->eras.eras[era].pooled;
    for (const struct record *now = run->records; now < run->records + run->count; now++) {
        if (!record_gates(now) || !record_timed(now) || (family && !text_equal(now->family, family)))
            continue;
        const struct record *first = NULL;
        for (size_t i = 0; !first || !record_timed(first); i++)
            first = run_find(&timeline->eras.eras[i].pooled, now->name);
        moments_add(&ratios, now->log_times.mean - first->log_times.mean);
    }
    return ratios.count ? 100 * expm1(ratios.mean) : NAN;
}

void history_free(struct history *history)
{
    for (struct timeline *t = history->timelines; t < history->timelines + history->count; t++) {
        for (size_t i = 0; i < t->eras.count; i++) {
            free(t->stages[i].steps);
            free(t->stages[i].reason);
        }
        free(t->stages);
        free(t->cases);
        eras_free(&t->eras);
    }
    free(history->timelines);
}
