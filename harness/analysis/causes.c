#include "causes.h"

#include "harness/base/memory.h"

#include <math.h>
#include <stdlib.h>

#define ADD(sentence, ...) TEXT_JOIN((sentence).text, "; ", __VA_ARGS__)

/* A pass is traced in one process only, so it is named only if it accounts for this share of a case's change. */
#define PASS_SHARE_MIN 0.33

struct sentence causes_other_changes(const struct pairing *pairing)
{
    const struct run *before = pairing_reference(pairing);
    return before && pairing->after ? differences_in_settings(before, pairing->after, true) : (struct sentence){""};
}

/* What cases may share: an axis's value, or one of these. */
enum { TRAIT_SUITE = -3, TRAIT_FAMILY, TRAIT_STRATEGY };

static const char *trait_text(const struct record *r, int trait)
{
    return trait == TRAIT_SUITE ? r->suite : trait == TRAIT_FAMILY ? r->family : r->strategy;
}

static bool has_trait(const struct record *r, int trait)
{
    return trait < 0 || (axis_table[trait].cause && (record_is_counting(r) || axis_table[trait].of_probes));
}

static bool share_trait(const struct record *a, const struct record *b, int trait)
{
    if (trait < 0)
        return text_equal(trait_text(a, trait), trait_text(b, trait));
    return axis_get(&a->workload, (enum axis)trait) == axis_get(&b->workload, (enum axis)trait);
}

static struct label trait_words(const struct record *r, int trait)
{
    if (trait >= 0)
        return text_f(axis_table[trait].cause, axis_words(&r->workload, (enum axis)trait).text);
    if (trait == TRAIT_FAMILY && text_equal(r->family, "global"))
        return text_f("of global atomics");
    return text_f(trait == TRAIT_SUITE    ? "in the %s suite"
                  : trait == TRAIT_FAMILY ? "of the %s family"
                                          : "of %s",
                  trait_text(r, trait));
}

/* Of the judged cases that have a trait: those like the example, how many of them are slower, and the others. */
struct sharing {
    size_t all, slower, others;
};

static struct sharing count_trait(const struct pairing *pairing, const struct record *example, int trait)
{
    struct sharing sharing = {0};
    for (const struct judged_case *c = pairing->cases; c < pairing->cases + pairing->count; c++)
        if (c->gates && c->timed && has_trait(c->after, trait)) {
            bool alike = share_trait(c->after, example, trait);
            sharing.all += alike;
            sharing.slower += alike && case_is_slower(c);
            sharing.others += !alike;
        }
    return sharing;
}

static void add_families(const struct pairing *pairing, const struct judged_case *first, struct sentence *common)
{
    for (const struct judged_case *c = first; c < first + pairing->tally[VERDICT_SLOWER]; c++) {
        const struct judged_case *earliest = first;
        while (!share_trait(earliest->after, c->after, TRAIT_FAMILY))
            earliest++;
        if (earliest != c)
            continue;
        struct sharing family = count_trait(pairing, c->after, TRAIT_FAMILY);
        if (family.others)
            ADD(*common, "%zu of the %zu cases %s", family.slower, family.all,
                trait_words(c->after, TRAIT_FAMILY).text);
    }
}

struct sentence causes_in_common(const struct pairing *pairing)
{
    struct sentence common = {""};
    if (!pairing->tally[VERDICT_SLOWER])
        return common;
    const struct judged_case *first =
        pairing->cases + pairing->tally[VERDICT_MISCOUNT] + pairing->tally[VERDICT_TURNED_LOSSY];
    bool several = pairing->tally[VERDICT_SLOWER] > 1;
    for (int trait = TRAIT_SUITE; several && trait < AXES; trait++) {
        if (!has_trait(first->after, trait))
            continue;
        struct sharing like = count_trait(pairing, first->after, trait);
        /* What most cases share is no clue, unless most of those are slower and no others are. */
        bool telling = like.others && (2 * like.all <= pairing_judged(pairing) || 2 * like.slower > like.all);
        if (like.slower == pairing->tally[VERDICT_SLOWER] && telling)
            ADD(common, "only cases %s (%zu of %zu slower)", trait_words(first->after, trait).text, like.slower,
                like.all);
    }
    if (several && !*common.text)
        add_families(pairing, first, &common);
    struct sharing ceilings = count_trait(pairing, &(struct record){.family = "ceiling"}, TRAIT_FAMILY);
    if (ceilings.slower)
        ADD(common, "ceiling slower too, in %zu of %zu workloads", ceilings.slower, ceilings.all);
    else if (ceilings.all)
        ADD(common, "ceiling unchanged");
    return common;
}

static double setting_number(const struct run *run, const char *key)
{
    return strtod(run_setting(run, key), NULL);
}

static void add_observed_clock(const struct pairing *pairing, struct sentence *suspects)
{
    struct moments before = {0}, after = {0};
    for (const struct judged_case *c = pairing->cases; c < pairing->cases + pairing->count; c++)
        if (case_is_slower(c) && c->before->clock_mhz && c->after->clock_mhz) {
            moments_add(&before, c->before->clock_mhz);
            moments_add(&after, c->after->clock_mhz);
        }
    if (after.mean < 0.99 * before.mean)
        ADD(*suspects, "the SM clock in the slower cases was %.0f MHz against %.0f", after.mean, before.mean);
}

static void add_company(const struct run *run, struct sentence *suspects)
{
    if (setting_number(run, "other_processes") > 0 || setting_number(run, "other_processes_at_end") > 0)
        ADD(*suspects, "another process was using the GPU");
    if (setting_number(run, "graphics_processes") > 0 || setting_number(run, "graphics_processes_at_end") > 0)
        ADD(*suspects, "a desktop was drawing on the GPU");
}

static void add_settings(const struct run *before, const struct run *after, struct sentence *suspects)
{
    static const char *const limits[] = {"max_sm_clock_mhz", "application_clock_mhz", "memory_clock_mhz",
                                         "power_limit_w", "sm_count"};
    size_t lower = 0;
    for (size_t i = 0; i < LENGTH(limits); i++)
        if (setting_number(after, limits[i]) && setting_number(after, limits[i]) < setting_number(before, limits[i]))
            ADD(*suspects, "%sa lower %s", lower++ ? "" : "other settings: ", limits[i]);
    if (!lower)
        ADD(*suspects, "other settings (%s)", differences_in_settings(before, after, false).text);
}

/* The cases that a slowdown is blamed on: the slower ones, or if it is only overall, all. */
struct blamed {
    size_t cases, recoded;
    bool by_case; /* the runs have a hash for each case's code */
    struct label strategies;
};

static struct blamed find_blamed(const struct pairing *pairing)
{
    struct blamed blamed = {0};
    for (const struct judged_case *c = pairing->cases; c < pairing->cases + pairing->count; c++) {
        if (pairing->tally[VERDICT_SLOWER] ? !case_is_slower(c) : !c->gates || !c->timed)
            continue;
        blamed.cases++;
        if (!differences_in_code(pairing_reference(pairing), c->before, pairing->after, c->after))
            continue;
        blamed.recoded++;
        blamed.by_case |= *c->before->code_hash && *c->after->code_hash;
        if (!text_listed(blamed.strategies.text, c->after->strategy) && strlen(blamed.strategies.text) < 100)
            TEXT_JOIN(blamed.strategies.text, ",", "%s", c->after->strategy);
    }
    return blamed;
}

static void add_differences(const struct pairing *pairing, struct sentence *suspects)
{
    const struct run *before = pairing_reference(pairing), *after = pairing->after;
    unsigned differences = differences_between(before, after);
    struct blamed blamed = find_blamed(pairing);
    if (pairing->before && differences & OTHER_CARD)
        ADD(*suspects, "another card, and healthy cards differ by several percent on some cases");
    if (differences & OTHER_SETTINGS)
        add_settings(before, after, suspects);
    bool explained = *suspects->text;
    if (blamed.by_case)
        ADD(*suspects, "the code changed in %zu of these %zu cases (%s)", blamed.recoded, blamed.cases,
            blamed.strategies.text);
    else if (blamed.recoded)
        ADD(*suspects, "the code: the kernels were built from other sources, flags or tools");

    if (!pairing->before)
        ADD(*suspects, "%s",
            *suspects->text ? "or the card itself" : "the card itself, as nothing on record sets it apart");
    else if (differences & OTHER_DRIVER && (explained || blamed.recoded == blamed.cases))
        ADD(*suspects, "driver_version changed too, and these runs cannot tell the causes apart");
    else if (differences & OTHER_DRIVER && blamed.recoded)
        ADD(*suspects, "the driver for the other %zu, whose code is the same", blamed.cases - blamed.recoded);
    else if (differences & OTHER_DRIVER)
        ADD(*suspects, "the driver, as nothing else on record changed%s",
            differences & OTHER_CODE ? " for these cases" : "");
    else if (!*suspects->text)
        ADD(*suspects, "unknown, as nothing on record changed%s", differences & OTHER_CODE ? " for these cases" : "");
}

struct sentence causes_suspects(const struct pairing *pairing)
{
    struct sentence suspects = {""};
    if (!pairing->tally[VERDICT_SLOWER] && !pairing_found(pairing, FOUND_SLOWER_OVERALL) && !pairing->slow_group_count)
        return suspects;
    add_observed_clock(pairing, &suspects);
    add_company(pairing->after, &suspects);
    if (pairing_reference(pairing))
        add_differences(pairing, &suspects);
    return suspects;
}

unsigned causes_of_case(const struct run *before, const struct run *after, unsigned between,
                        const struct judged_case *c)
{
    bool code = differences_in_code(before, c->before, after, c->after);
    return (between & ~(unsigned)OTHER_CODE) | (code ? OTHER_CODE : 0);
}

/* "pass2_ns:KERNEL" gives KERNEL, and "memset_ns" memset; NULL for any other metric. */
static const char *kernel_of(const struct metric *metric)
{
    const char *colon = strstr(metric->name, "_ns:");
    if (colon && !strncmp(metric->name, "pass", strlen("pass")))
        return colon + strlen("_ns:");
    return text_equal(metric->name, "memset_ns") ? "memset" : NULL;
}

/* By kernel and not by number, since a pass may have been added in front. NAN if the case was not traced. */
static double kernel_ns(const struct record *record, const char *kernel)
{
    double sum_ns = NAN;
    for (size_t i = 0; i < record->metric_count; i++) {
        const struct metric *metric = &record->metrics[i];
        if (kernel_of(metric))
            sum_ns =
                fmax(sum_ns, 0) + (text_equal(kernel_of(metric), kernel) ? metric->sum / (double)metric->count : 0);
    }
    return sum_ns;
}

struct label causes_slower_pass(const struct judged_case *c)
{
    struct label pass = {""};
    if (c->verdict != VERDICT_SLOWER)
        return pass;
    double most_ns = PASS_SHARE_MIN * exp(c->before->log_times.mean) * c->change.percent / 100;
    for (size_t i = 0; i < c->after->metric_count; i++) {
        const char *kernel = kernel_of(&c->after->metrics[i]);
        if (!kernel)
            continue;
        double then_ns = kernel_ns(c->before, kernel), now_ns = kernel_ns(c->after, kernel);
        if (now_ns - then_ns > most_ns) {
            most_ns = now_ns - then_ns;
            pass = text_f("%s %s -> %s", text_cut(kernel, 200).text, then_ns ? text_duration(then_ns).text : "absent",
                          text_duration(now_ns).text);
        }
    }
    return pass;
}
