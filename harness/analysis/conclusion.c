#include "conclusion.h"

#include <math.h>

enum { GROUPS_NAMED_MAX = 4 };

#define OBJECT(pairing, ...) TEXT_JOIN((pairing)->reason, "; ", __VA_ARGS__)

static void list_tallies(struct pairing *pairing, enum verdict first, enum verdict last)
{
    for (enum verdict verdict = first; verdict <= last; verdict++)
        if (pairing->tally[verdict])
            OBJECT(pairing, "%zu %s", pairing->tally[verdict], verdict_names[verdict]);
}

static void list_faults(const struct comparison *comparison, struct pairing *pairing)
{
    list_tallies(pairing, VERDICT_MISCOUNT, VERDICT_SLOWER);
    if (pairing->overall.verdict == VERDICT_SLOWER)
        OBJECT(pairing, "%.1f%% slower overall%s", pairing->overall.percent,
               comparison->of_fleet ? " than its like" : "");
    /* A card that is slow on everything is slow on every group too. */
    else
        for (size_t i = 0; i < pairing->slow_group_count && i < GROUPS_NAMED_MAX; i++)
            OBJECT(pairing, "%.1f%% slower on %s %s", pairing->slow_groups[i].percent,
                   pairing->slow_groups[i].is_family ? "the family" : "the strategy", pairing->slow_groups[i].name);
}

/* A copy may have been saved by a spreadsheet, and so have rounded times. Two measurements never agree as closely. */
static bool is_one_run(const struct pairing *pairing)
{
    const struct run *before = pairing->before, *after = pairing->after;
    bool same = before && after && pairing_judged(pairing) && runs_agree(before, after, "started") &&
                runs_agree(before, after, "gpu_uuid") && runs_agree(before, after, "driver_version");
    for (size_t i = 0; same && i < pairing->count; i++)
        same = fabs(pairing->changes[i].test.difference) < 1e-4 || pairing->changes[i].refuted;
    return same;
}

/* The note of the first, if the run has cases and every one was skipped; otherwise NULL. */
static const char *why_all_skipped(const struct run *run)
{
    const char *note = NULL;
    for (size_t i = 0; i < run->count; i++) {
        if (run->records[i].status != CASE_SKIPPED)
            return NULL;
        note = note ? note : run->records[i].note;
    }
    return note;
}

static void doubt_run(struct pairing *pairing, const struct run *run, const char *called)
{
    if (!run)
        return;
    const char *skipped = why_all_skipped(run);
    if (run->incomplete)
        OBJECT(pairing, "%s is incomplete (%s)", called, run->incomplete);
    if (skipped)
        OBJECT(pairing, "every case of %s was skipped, so it measured nothing%s%s", called, *skipped ? ": " : "",
               skipped);
}

static void doubt_runs(const struct comparison *comparison, struct pairing *pairing)
{
    const struct run *before = pairing->before, *after = pairing->after;
    doubt_run(pairing, before, "the old run");
    doubt_run(pairing, after, "the run");
    if (!after)
        OBJECT(pairing, "this GPU is missing from the new results");
    else if (before && !runs_agree(before, after, "gpu"))
        OBJECT(pairing, "the runs are on different GPU models; --across-models gives their ratios");
    else if (!pairing_judged(pairing) && !pairing->newcomer)
        OBJECT(pairing, "no exact case has a time to be compared with%s",
               comparison->of_fleet ? " on another GPU of this model and driver" : "");
    if (is_one_run(pairing))
        OBJECT(pairing, "the new run is the same run as the old one, and a run compared with itself shows nothing");
    if (pairing->stale)
        OBJECT(pairing, "the new run is older than the old one, and still on its driver");
    if (after && after->hidden_miscount)
        OBJECT(pairing, "an earlier run has a miscount that this one does not measure again (%s)",
               after->hidden_miscount);
}

static void doubt_cases(const struct comparison *comparison, struct pairing *pairing)
{
    size_t judged = pairing_judged(pairing);
    size_t added = pairing->tally[VERDICT_ADDED], suspect = 0, single = 0;
    for (size_t i = 0; i < pairing->count; i++) {
        const struct change *change = &pairing->changes[i];
        suspect += change->gates && change->suspect;
        single += change->gates && change->verdict == VERDICT_UNDECIDED && !change->tested;
    }
    list_tallies(pairing, VERDICT_FAILED, VERDICT_NO_BASELINE);
    if (judged && added > judged)
        OBJECT(pairing, "the baseline covers only %zu of the %zu new cases", judged, judged + added);
    if (suspect)
        OBJECT(pairing, "%zu undecided with an estimate slower than the threshold", suspect);
    /* The count varies by chance, and among more GPUs the luckless one has more. */
    double usual = OPEN_SHARE_MAX * (double)judged, gpus = (double)(comparison->count + comparison->repeats);
    if ((double)pairing->open > fmin(usual + sqrt(2 * log(gpus + 1) * usual), (double)judged / 2))
        OBJECT(pairing, "%zu of %zu undecided and possibly slower, which is over 5%%%s; measure with more --processes",
               pairing->open, judged, single ? text_f(", as %zu had only one process", single).text : "");
}

void conclusion_draw(const struct comparison *comparison, struct pairing *pairing)
{
    list_faults(comparison, pairing);
    size_t faults_length = strlen(pairing->reason);
    doubt_runs(comparison, pairing);
    doubt_cases(comparison, pairing);
    pairing->in_doubt = strlen(pairing->reason) > faults_length;
    pairing->status = faults_length ? STATUS_WRONG : pairing->in_doubt ? STATUS_UNJUDGED : STATUS_OK;
}
