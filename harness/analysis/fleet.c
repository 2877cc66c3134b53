#include "fleet.h"

#include "differences.h"
#include "harness/base/memory.h"
#include "overlay.h"
#include "ranking.h"

#include <stdlib.h>

/* Among healthy H100s the means lie within 0.6% of the median, single cases differ by up to 8%, and some cards
 * read their memory 3% faster than others. */
#define OVERALL_PERCENT 1.75
#define MEMORY_BOUND_PERCENT 3.5
#define GROUP_PERCENT 4.5
#define CASE_PERCENT 12.0

/* A case that takes no more than this many times as long as its ceiling is bound by memory. */
#define MEMORY_BOUND_RATIO 1.25

/* Cards of another model may differ more. The closest quarter of a normal distribution spans 0.64 standard deviations,
 * so this allows four; but a card that is 5% slower is slow in any fleet. */
#define SPREAD_SPANS 6
#define SPREAD_PERCENT_MAX 5.0

/* Fewer cases than this may all share one card's quirk, and fewer cards say nothing of their spread. */
enum { GROUP_CASES_MIN = 10, SPREAD_CARDS_MIN = 8 };

struct like {
    const struct comparison *comparison;
    struct pairing **cards;
    size_t count;
    struct group *groups; /* their kinds and names */
    size_t group_count, cases;
    double spread_percent;
    const struct run *typical;
    double *values; /* room for each card's */
};

/* Of sorted log times, the one that the others are held against: the median. But most of a fleet may be slow, so it is
 * never further from the fastest cards than two healthy ones can be from each other. */
static double reference_among(const double *values, size_t count, double threshold_percent)
{
    size_t chosen = (count - 1) / 2;
    while (values[chosen] - values[(count - 1) / 8] > 2 * log_ratio_of(threshold_percent))
        chosen--;
    return values[chosen];
}

static struct rule rule_of(const struct like *like, double threshold_percent)
{
    return (struct rule){threshold_percent, like->comparison->count, .one_process_does = true};
}

static double case_threshold(const struct like *like, const struct record *record)
{
    return fmax(CASE_PERCENT + 2 * record_resolution_percent(record), like->comparison->threshold_percent);
}

/* As a share of the counting cases. */
static double memory_bound_share(const struct run *run)
{
    double bound = 0, all = 0;
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);) {
        all += (double)ranking.count + (ranking.ceiling != NULL);
        if (!ranking.ceiling || ranking.first->workload.source != SOURCE_MEMORY)
            continue;
        bound++;
        for (size_t i = 0; i < ranking.count; i++)
            bound += record_rate(ranking.ranked[i]) * MEMORY_BOUND_RATIO >= record_rate(ranking.ceiling);
    }
    return all ? bound / all : 0;
}

static void note_groups(struct like *like, const struct record *record)
{
    like->cases++;
    for (enum group_kind kind = GROUP_ALL; kind <= GROUP_STRATEGY; kind++) {
        size_t i = 0;
        while (i < like->group_count && !(like->groups[i].kind == kind && group_has(&like->groups[i], record)))
            i++;
        if (i == like->group_count)
            *APPEND(like->groups, like->group_count) =
                (struct group){kind, kind == GROUP_FAMILY ? record->family : record->strategy, .by_mean = true};
    }
}

/* Among the cards whose case has this status. Returns how many they are. */
static size_t find_reference(struct like *like, const char *name, enum case_status status,
                             const struct record **reference)
{
    size_t count = 0;
    for (size_t i = 0; i < like->count; i++) {
        const struct record *r = run_find(like->cards[i]->after, name);
        if (r && r->status == status) {
            like->values[count++] = r->log_times.mean;
            *reference = r;
        }
    }
    if (!count)
        return 0;
    statistics_sort(like->values, count);
    double time = reference_among(like->values, count, case_threshold(like, *reference));
    for (size_t i = 0;; i++) {
        const struct record *r = *reference = run_find(like->cards[i]->after, name);
        if (!r || r->status != status || r->log_times.mean != time)
            continue;
        if (count > 1 && record_gates(r))
            note_groups(like, r);
        return count;
    }
}

static void pair_case(struct like *like, const char *name)
{
    const struct record *reference = NULL;
    size_t timed = find_reference(like, name, CASE_OK, &reference);
    timed = timed ? timed : find_reference(like, name, CASE_LOSSY, &reference);
    for (struct pairing **card = like->cards; card < like->cards + like->count; card++) {
        const struct record *own = run_find((*card)->after, name);
        /* A card must have what most of the others have. What it has is held against any of them. */
        bool has_like = own && record_timed(own) ? timed > (reference && own->status == reference->status)
                                                 : 2 * timed > like->count - 1;
        if (own || has_like)
            *APPEND((*card)->cases, (*card)->count) = case_pair(has_like ? reference : NULL, own);
    }
}

/* From the quarter of the cards that lie closest together, which slow cards can therefore not widen. */
static double spread_percent(const double *values, size_t count)
{
    double span = INFINITY;
    for (size_t i = 0; i + count / 4 < count; i++)
        span = fmin(span, values[i + count / 4] - values[i]);
    return count < SPREAD_CARDS_MIN ? 0 : fmin(percent_of(SPREAD_SPANS * span), SPREAD_PERCENT_MAX);
}

static double group_threshold(const struct like *like, enum group_kind kind)
{
    double asked = like->comparison->threshold_percent, cases = (double)like->cases;
    if (kind != GROUP_ALL)
        return fmax(like->spread_percent, fmax(GROUP_PERCENT, asked));
    /* A narrow run shows in its mean what a broad one averages away. */
    double narrow = fmax(MEMORY_BOUND_PERCENT * memory_bound_share(like->cards[0]->after), CASE_PERCENT / sqrt(cases));
    return fmax(fmax(like->spread_percent, narrow), fmax(OVERALL_PERCENT, asked / 3));
}

/* The same change, against a reference that is slower by this log ratio. */
static struct change rebased(struct change change, double origin, double threshold)
{
    return (struct change){percent_of(log_ratio_of(change.percent) - origin),
                           percent_of(log_ratio_of(change.low) - origin),
                           percent_of(log_ratio_of(change.high) - origin), threshold,
                           percent_of(log_ratio_of(change.limit) + log_ratio_of(threshold))};
}

static void add_slow_group(struct pairing *card, const struct group *group)
{
    struct group *place = APPEND(card->slow_groups, card->slow_group_count);
    for (; place > card->slow_groups && place[-1].change.percent < group->change.percent; place--)
        *place = place[-1];
    *place = *group;
}

static void judge_group(struct like *like, struct group group, struct group *of_cards)
{
    size_t count = 0;
    for (size_t i = 0; i < like->count; i++) {
        of_cards[i] = group;
        group_measure(&of_cards[i], like->cards[i]->cases, like->cards[i]->count, GROUP_PERCENT, GROUP_CASES_MIN,
                      rule_of(like, 0));
        if (of_cards[i].cases)
            like->values[count++] = log_ratio_of(of_cards[i].change.percent);
    }
    if (!count)
        return;
    statistics_sort(like->values, count);
    if (group.kind == GROUP_ALL)
        like->spread_percent = spread_percent(like->values, count);
    double threshold = group_threshold(like, group.kind), origin = reference_among(like->values, count, threshold);
    for (size_t i = 0; i < like->count; i++) {
        struct pairing *card = like->cards[i];
        if (!of_cards[i].cases)
            continue;
        if (group.kind == GROUP_ALL && log_ratio_of(of_cards[i].change.percent) == origin)
            like->typical = card->after;
        of_cards[i].change = rebased(of_cards[i].change, origin, threshold);
        if (group.kind == GROUP_ALL)
            card->overall = of_cards[i];
        else if (change_is_slower(&of_cards[i].change))
            add_slow_group(card, &of_cards[i]);
    }
}

static void judge_like(struct like *like)
{
    struct pairing **first = like->cards, **end = first + like->count;
    struct group *of_cards = memory_zeroed(like->count, sizeof *of_cards);
    struct run all = {0};
    like->values = memory_zeroed(like->count, sizeof *like->values);
    for (struct pairing **card = first; card < end; card++)
        for (const struct record *r = (*card)->after->records; r < (*card)->after->records + (*card)->after->count; r++)
            overlay_put(&all, r);
    for (size_t i = 0; i < all.count; i++)
        pair_case(like, all.records[i].name);
    for (struct pairing **card = first; card < end; card++) {
        pairing_expect_noise(*card);
        for (struct judged_case *c = (*card)->cases; c < (*card)->cases + (*card)->count; c++)
            if (c->timed)
                case_judge(c, rule_of(like, case_threshold(like, c->before)));
    }
    for (size_t i = 0; i < like->group_count; i++)
        judge_group(like, like->groups[i], of_cards);
    for (struct pairing **card = first; card < end; card++)
        (*card)->typical = like->typical;
    overlay_free(&all);
    free(of_cards);
    free(like->groups);
    free(like->values);
}

static bool are_alike(const struct run *a, const struct run *b)
{
    return runs_agree(a, b, "gpu") && runs_agree(a, b, "driver_version") && !(differences_between(a, b) & OTHER_CODE);
}

void fleet_judge(struct comparison *comparison, const struct collection *fleet)
{
    comparison->of_fleet = true;
    comparison->count = fleet->count;
    comparison->pairings = memory_zeroed(fleet->count, sizeof *comparison->pairings);
    for (size_t first = 0; first < fleet->count; first++) {
        if (comparison->pairings[first].after)
            continue;
        struct like like = {.comparison = comparison, .typical = &fleet->runs[first]};
        for (size_t i = first; i < fleet->count; i++)
            if (!comparison->pairings[i].after && are_alike(&fleet->runs[first], &fleet->runs[i])) {
                comparison->pairings[i].after = &fleet->runs[i];
                *APPEND(like.cards, like.count) = &comparison->pairings[i];
            }
        judge_like(&like);
        free(like.cards);
    }
    comparison_conclude(comparison);
}
