#include "comparison.h"

#include "harness/base/memory.h"

#include <stdlib.h>

#define UNDECIDED_SHARE_MAX 0.05

static bool agree(const struct run *a, const struct run *b, const char *key)
{
    return text_equal(run_setting(a, key), run_setting(b, key));
}

bool runs_are_alike(const struct run *a, const struct run *b)
{
    return agree(a, b, "gpu") && agree(a, b, "driver_version");
}

void comparison_add(struct comparison *comparison, const struct run *before, const struct run *after)
{
    size_t group = comparison->count;
    *APPEND(comparison->pairings, comparison->count) = (struct pairing){.before = before, .after = after};
    if (!after)
        return;
    /* Times on another model mean nothing, but a miscount is a miscount. */
    const struct run *baseline = before && agree(before, after, "gpu") ? before : &(struct run){0};
    for (size_t i = 0; i < baseline->count; i++)
        changes_add(&comparison->list, group, &baseline->records[i], run_find(after, baseline->records[i].name));
    for (size_t i = 0; i < after->count; i++)
        if (!run_find(baseline, after->records[i].name))
            changes_add(&comparison->list, group, NULL, &after->records[i]);
}

void comparison_add_by_gpu(struct comparison *comparison, const struct collection *before,
                           const struct collection *after)
{
    for (const struct run *run = before->runs; run < before->runs + before->count; run++)
        comparison_add(comparison, run, collection_find_gpu(after, run_setting(run, "gpu_uuid")));
    for (const struct run *run = after->runs; run < after->runs + after->count; run++)
        if (!collection_find_gpu(before, run_setting(run, "gpu_uuid"))) {
            comparison_add(comparison, NULL, run);
            comparison->pairings[comparison->count - 1].newcomer = true;
        }
}

static int compare_mean_times(const void *left, const void *right)
{
    double a = (*(const struct record *const *)left)->log_times.mean;
    double b = (*(const struct record *const *)right)->log_times.mean;
    return (a > b) - (a < b);
}

/* `found` has room for every peer. NULL if no peer timed the case. */
static const struct record *median_peer(const struct run **peers, size_t count, const char *name,
                                        const struct record **found)
{
    size_t timed = 0;
    for (size_t i = 0; i < count; i++) {
        found[timed] = run_find(peers[i], name);
        timed += found[timed] && record_timed(found[timed]);
    }
    qsort(found, timed, sizeof *found, compare_mean_times);
    return timed ? found[(timed - 1) / 2] : NULL;
}

void comparison_add_fleet(struct comparison *comparison, const struct collection *fleet)
{
    const struct run **peers = memory_zeroed(fleet->count, sizeof *peers);
    const struct record **found = memory_zeroed(fleet->count, sizeof *found);
    for (const struct run *run = fleet->runs; run < fleet->runs + fleet->count; run++) {
        size_t count = 0, group = comparison->count;
        for (const struct run *other = fleet->runs; other < fleet->runs + fleet->count; other++)
            if (other != run && runs_are_alike(other, run))
                peers[count++] = other;
        APPEND(comparison->pairings, comparison->count)->after = run;
        for (const struct record *record = run->records; record < run->records + run->count; record++)
            changes_add(&comparison->list, group, median_peer(peers, count, record->name, found), record);
    }
    free(found);
    free(peers);
}

#define OBJECT(pairing, ...) TEXT_JOIN((pairing)->reason, "; ", __VA_ARGS__)

static void list_doubts(struct pairing *pairing)
{
    const struct run *before = pairing->before, *after = pairing->after;
    size_t judged = pairing_judged(pairing), undecided = pairing->tally[VERDICT_UNDECIDED], looks_slower = 0;
    for (const struct change *change = pairing->changes; change < pairing->changes + pairing->count; change++)
        looks_slower +=
            change->gates && change->verdict == VERDICT_UNDECIDED && change_percent(change) > change->threshold_percent;

    if (!after)
        OBJECT(pairing, "this GPU is missing from the new results");
    else if (before && !agree(before, after, "gpu"))
        OBJECT(pairing, "the runs are on different GPU models");
    else if (!judged && !pairing->newcomer)
        OBJECT(pairing, "no exact case has a time to be compared with");
    if (before && before->incomplete)
        OBJECT(pairing, "the old run is incomplete (%s)", before->incomplete);
    if (after && after->incomplete)
        OBJECT(pairing, "the run is incomplete (%s)", after->incomplete);
    for (enum verdict verdict = VERDICT_FAILED; verdict <= VERDICT_NO_BASELINE; verdict++)
        if (pairing->tally[verdict])
            OBJECT(pairing, "%zu %s", pairing->tally[verdict], verdict_names[verdict]);
    if (looks_slower)
        OBJECT(pairing, "%zu undecided with an estimate slower than the threshold", looks_slower);
    if ((double)undecided > UNDECIDED_SHARE_MAX * (double)judged)
        OBJECT(pairing, "%zu of %zu undecided, which is over 5%%; measure with more --processes", undecided, judged);
}

static void conclude(struct pairing *pairing)
{
    for (enum verdict verdict = VERDICT_MISCOUNT; verdict <= VERDICT_SLOWER; verdict++)
        if (pairing->tally[verdict])
            OBJECT(pairing, "%zu %s", pairing->tally[verdict], verdict_names[verdict]);
    bool wrong = *pairing->reason;
    list_doubts(pairing);
    pairing->status = wrong ? STATUS_WRONG : *pairing->reason ? STATUS_UNJUDGED : STATUS_OK;
}

void comparison_judge(struct comparison *comparison)
{
    changes_judge(&comparison->list, comparison->threshold_percent);
    for (size_t i = 0; i < comparison->list.count; i++) {
        const struct change *change = &comparison->list.changes[i];
        struct pairing *pairing = &comparison->pairings[change->group];
        if (!pairing->count++)
            pairing->changes = change;
        pairing->tally[change->verdict] += change->gates;
    }
    for (struct pairing *pairing = comparison->pairings; pairing < comparison->pairings + comparison->count;
         pairing++) {
        conclude(pairing);
        if (comparison->status != STATUS_WRONG && pairing->status != STATUS_OK)
            comparison->status = pairing->status;
    }
}

void comparison_free(struct comparison *comparison)
{
    free(comparison->list.changes);
    free(comparison->pairings);
}
