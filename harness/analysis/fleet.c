#include "fleet.h"

#include "band.h"
#include "harness/base/memory.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>

/* However closely the others agree, a card is not named for less than this. Among healthy H100s the means lie within
 * 0.6% of the median, single cases differ by up to 8%, and some cards read their memory 3% faster than others. */
#define OVERALL_PERCENT 1.75
#define MEMORY_BOUND_PERCENT 3.5
#define GROUP_PERCENT 4.5
#define CASE_PERCENT 12.0

#define OVERALL_DEVIATIONS 4

/* Fewer cases than this may all share one card's quirk, so they are judged singly. */
enum { GROUP_CASES_MIN = 10 };

/* A case that takes no more than this many times as long as its ceiling is bound by memory. */
#define MEMORY_BOUND_RATIO 1.25

/* Cases that are judged together. */
struct group {
    enum { ALL, FAMILY, STRATEGY } kind;
    const char *name;
    size_t cases, memory_bound;
    double resolution;          /* the sum, as shares */
    struct moments *deviations; /* of each card from the median, over these cases */
};

/* The cards of one model and driver. */
struct like {
    struct comparison *comparison;
    struct pairing **cards;
    size_t count;
    struct group *groups;
    size_t group_count;
    const struct record **records; /* room for each card's */
    double *values;                /* likewise */
};

static double log_ratio(double percent)
{
    return log1p(percent / 100);
}

/* A card has one mean, but many groups and cases; the more cards, the further one of those will stray. */
static double part_deviations(const struct like *like)
{
    return 3 + log10((double)like->count);
}

static struct group *group_for(struct like *like, unsigned kind, const char *name)
{
    for (size_t i = 0; i < like->group_count; i++)
        if (like->groups[i].kind == kind && text_equal(like->groups[i].name, name))
            return &like->groups[i];
    struct group *group = APPEND(like->groups, like->group_count);
    *group = (struct group){kind, name, .deviations = memory_zeroed(like->count, sizeof *group->deviations)};
    return group;
}

static bool is_memory_bound(const struct run *run, const struct record *record)
{
    const struct record *ceiling = run_find(run, text_f("ceiling/%s", workload_name(&record->workload).text).text);
    return record->workload.source == SOURCE_MEMORY && ceiling && record_timed(ceiling) &&
           record_rate(record) * MEMORY_BOUND_RATIO >= record_rate(ceiling);
}

static void add_to_groups(struct like *like, size_t median_card)
{
    const struct record *median = like->records[median_card];
    const char *names[] = {[ALL] = "", [FAMILY] = median->family, [STRATEGY] = median->strategy};
    bool memory_bound = is_memory_bound(like->cards[median_card]->after, median);
    for (unsigned kind = ALL; kind <= STRATEGY; kind++) {
        struct group *group = group_for(like, kind, names[kind]);
        group->cases++;
        group->memory_bound += memory_bound;
        group->resolution += noise_resolution(&median->noise, &median->log_times);
        for (size_t i = 0; i < like->count; i++)
            if (like->records[i] && record_timed(like->records[i]))
                moments_add(&group->deviations[i], like->records[i]->log_times.mean - median->log_times.mean);
    }
}

/* The times of the cards that counted this case right, or failing any, of those that lost events. Returns how many. */
static size_t gather_times(struct like *like, enum case_status *status)
{
    size_t count = 0;
    for (enum case_status wanted = CASE_OK; wanted <= CASE_LOSSY && !count; wanted++) {
        *status = wanted;
        for (size_t i = 0; i < like->count; i++)
            if (like->records[i] && like->records[i]->status == wanted)
                like->values[count++] = like->records[i]->log_times.mean;
    }
    return count;
}

static size_t card_with(const struct like *like, enum case_status status, double log_time)
{
    size_t i = 0;
    while (!like->records[i] || like->records[i]->status != status || like->records[i]->log_times.mean != log_time)
        i++;
    return i;
}

static void judge_time(struct change *change, struct band band)
{
    change->threshold_percent = 100 * expm1(band.reach);
    /* One disturbed process can raise a mean, but not the fastest time. */
    bool always = log(change->after->fastest_ns) - band.middle > band.reach / 2;
    change->verdict = change->test.difference < -band.reach   ? VERDICT_FASTER
                      : change->test.difference <= band.reach ? VERDICT_SAME
                      : always                                ? VERDICT_SLOWER
                                                              : VERDICT_UNDECIDED;
}

static void judge_case(struct like *like, const char *name)
{
    struct comparison *comparison = like->comparison;
    for (size_t i = 0; i < like->count; i++)
        like->records[i] = run_find(like->cards[i]->after, name);
    enum case_status status;
    size_t timed = gather_times(like, &status), median = 0;
    struct band band = {0};
    if (timed) {
        const struct record *any = like->records[card_with(like, status, like->values[0])];
        double least =
            fmax(CASE_PERCENT + 200 * noise_resolution(&any->noise, &any->log_times), comparison->threshold_percent);
        band = band_find(like->values, timed, log_ratio(least), part_deviations(like));
        median = card_with(like, status, band.middle);
    }
    if (timed > 1 && record_gates(like->records[median]))
        add_to_groups(like, median);
    for (size_t i = 0; i < like->count; i++) {
        const struct record *own = like->records[i];
        /* A card must have what most of the others have. What it has is held against any of them. */
        bool has_like = own && record_timed(own) ? timed > (own->status == status) : 2 * timed > like->count - 1;
        if (!own && !has_like)
            continue;
        struct change *change = changes_add(&comparison->list, (size_t)(like->cards[i] - comparison->pairings),
                                            has_like ? like->records[median] : NULL, own);
        if (change->timed)
            judge_time(change, band);
    }
}

static double least_percent(const struct group *group, double threshold_percent)
{
    double cases = (double)group->cases, least = 100 * group->resolution / cases;
    if (group->kind != ALL)
        return fmax(least, fmax(GROUP_PERCENT, threshold_percent));
    least = fmax(least, fmax(OVERALL_PERCENT, threshold_percent / 3));
    /* A narrow run shows in its mean what a broad one averages away. */
    return fmax(least, fmax(MEMORY_BOUND_PERCENT * (double)group->memory_bound / cases, CASE_PERCENT / sqrt(cases)));
}

static bool has_most(const struct group *group, size_t card)
{
    return 2 * group->deviations[card].count > (double)group->cases;
}

static void judge_group(struct like *like, const struct group *group)
{
    size_t count = 0;
    for (size_t i = 0; i < like->count; i++)
        if (has_most(group, i))
            like->values[count++] = group->deviations[i].mean;
    if (!count || (group->kind != ALL && group->cases < GROUP_CASES_MIN))
        return;
    struct band band =
        band_find(like->values, count, log_ratio(least_percent(group, like->comparison->threshold_percent)),
                  group->kind == ALL ? OVERALL_DEVIATIONS : part_deviations(like));
    const struct run *typical = NULL;
    for (size_t i = 0; i < like->count; i++)
        if (has_most(group, i) && group->deviations[i].mean == band.middle)
            typical = like->cards[i]->after;
    for (size_t i = 0; i < like->count; i++) {
        struct pairing *card = like->cards[i];
        double percent = 100 * expm1(group->deviations[i].mean - band.middle), limit = 100 * expm1(band.reach);
        size_t cases = (size_t)group->deviations[i].count;
        if (has_most(group, i) && group->kind == ALL) {
            card->overall =
                (struct overall){cases, percent, limit, .verdict = percent > limit ? VERDICT_SLOWER : VERDICT_SAME};
            card->typical = typical;
        } else if (has_most(group, i) && percent > limit) {
            *APPEND(card->slow_groups, card->slow_group_count) =
                (struct slow_group){group->name, group->kind == FAMILY, cases, percent, limit};
        }
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void keep(void *name)
{
    (void)name;
}

static void judge_like(struct like *like)
{
    void *seen = NULL;
    like->records = memory_zeroed(like->count, sizeof *like->records);
    like->values = memory_zeroed(like->count, sizeof *like->values);
    for (size_t i = 0; i < like->count; i++) {
        const struct run *run = like->cards[i]->after;
        for (const struct record *r = run->records; r < run->records + run->count; r++)
            if (*(const char **)memory_checked(tsearch(r->name, &seen, compare_names)) == r->name)
                judge_case(like, r->name);
    }
    for (size_t i = 0; i < like->group_count; i++) {
        judge_group(like, &like->groups[i]);
        free(like->groups[i].deviations);
    }
    tdestroy(seen, keep);
    free(like->groups);
    free(like->records);
    free(like->values);
}

/* Where a card is slow on a group, the cases that are past the group's limit are slower, and show what it is slow at.
 */
static void blame_case(const struct pairing *card, struct change *change)
{
    double limit = card->overall.verdict == VERDICT_SLOWER ? card->overall.limit_percent : INFINITY;
    for (size_t i = 0; i < card->slow_group_count; i++) {
        const struct slow_group *group = &card->slow_groups[i];
        if (text_equal(group->name, group->is_family ? change->after->family : change->after->strategy))
            limit = fmin(limit, group->limit_percent);
    }
    if (change->verdict != VERDICT_SLOWER && change_percent(change) > limit) {
        change->verdict = VERDICT_SLOWER;
        change->threshold_percent = limit;
    }
}

static int compare_groups(const void *left, const void *right)
{
    const struct slow_group *a = left, *b = right;
    return a->percent != b->percent ? (a->percent < b->percent) - (a->percent > b->percent)
                                    : a->is_family - b->is_family;
}

void fleet_judge(struct comparison *comparison, const struct collection *fleet)
{
    comparison->of_fleet = true;
    for (size_t i = 0; i < fleet->count; i++)
        *APPEND(comparison->pairings, comparison->count) =
            (struct pairing){.after = &fleet->runs[i], .overall.verdict = VERDICT_SAME};
    bool *placed = memory_zeroed(fleet->count, sizeof *placed);
    for (size_t first = 0; first < fleet->count; first++) {
        struct like like = {.comparison = comparison};
        for (size_t i = first; i < fleet->count && (like.count || !placed[first]); i++)
            if (!placed[i] && runs_are_alike(&fleet->runs[first], &fleet->runs[i])) {
                *APPEND(like.cards, like.count) = &comparison->pairings[i];
                placed[i] = true;
            }
        judge_like(&like);
        free(like.cards);
    }
    free(placed);
    for (struct pairing *card = comparison->pairings; card < comparison->pairings + comparison->count; card++)
        if (card->slow_group_count)
            qsort(card->slow_groups, card->slow_group_count, sizeof *card->slow_groups, compare_groups);
    for (size_t i = 0; i < comparison->list.count; i++) {
        struct change *change = &comparison->list.changes[i];
        if (change->gates && change->timed)
            blame_case(&comparison->pairings[change->group], change);
    }
    comparison_tally(comparison);
    comparison_conclude(comparison);
}
