#include "causes.h"

#include "harness/base/memory.h"

#include <stdlib.h>

#define ADD(sentence, ...) TEXT_JOIN((sentence).text, "; ", __VA_ARGS__)

/* A spreadsheet may have saved 13.0 as 13. */
static bool same_value(const char *a, const char *b)
{
    char *a_end, *b_end;
    return text_equal(a, b) || (strtod(a, &a_end) == strtod(b, &b_end) && *a && *b && !*a_end && !*b_end);
}

struct sentence causes_other_changes(const struct pairing *pairing)
{
    static const char expected[] =
        "format_version,complete,started,command,rows,processes,gpu,gpu_uuid,host,"
        "driver_version,kernel_driver_version,driver_cuda_version,key_file,activity_records,hardware_counters";
    struct sentence changes = {""};
    for (size_t i = 0; pairing->before && pairing->after && i < pairing->after->environment.count; i++) {
        const struct setting *now = &pairing->after->environment.settings[i];
        const char *then = run_setting(pairing->before, now->key);
        if (!text_listed(expected, now->key) && *then && !same_value(then, now->value))
            ADD(changes, "%s %s -> %s", now->key, then, now->value);
    }
    return changes;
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
        return text_f("global atomics");
    return text_f(trait == TRAIT_SUITE    ? "in the %s suite"
                  : trait == TRAIT_FAMILY ? "of the %s family"
                                          : "%s",
                  trait_text(r, trait));
}

static bool is_slower(const struct change *change)
{
    return change->gates && change->verdict == VERDICT_SLOWER;
}

/* Of the judged cases that have a trait: those like the example, how many of them are slower, and the others. */
struct sharing {
    size_t all, slower, others;
};

static struct sharing count_trait(const struct pairing *pairing, const struct record *example, int trait)
{
    struct sharing sharing = {0};
    for (const struct change *change = pairing->changes; change < pairing->changes + pairing->count; change++)
        if (change->gates && change->timed && has_trait(change->after, trait)) {
            bool alike = share_trait(change->after, example, trait);
            sharing.all += alike;
            sharing.slower += alike && is_slower(change);
            sharing.others += !alike;
        }
    return sharing;
}

static void add_families(const struct pairing *pairing, const struct change *first, struct sentence *common)
{
    for (const struct change *change = first; change < first + pairing->tally[VERDICT_SLOWER]; change++) {
        const struct change *earliest = first;
        while (!share_trait(earliest->after, change->after, TRAIT_FAMILY))
            earliest++;
        if (earliest != change)
            continue;
        struct sharing family = count_trait(pairing, change->after, TRAIT_FAMILY);
        ADD(*common, "%zu of %zu %s", family.slower, family.all, trait_words(change->after, TRAIT_FAMILY).text);
    }
}

struct sentence causes_in_common(const struct pairing *pairing)
{
    struct sentence common = {""};
    if (!pairing->tally[VERDICT_SLOWER])
        return common;
    const struct change *first = pairing->changes + pairing->tally[VERDICT_MISCOUNT];
    for (int trait = TRAIT_SUITE; trait < AXES; trait++) {
        if (!has_trait(first->after, trait))
            continue;
        struct sharing like = count_trait(pairing, first->after, trait);
        /* What most cases share is no clue, unless most of those are slower and no others are. */
        bool telling = like.others && (2 * like.all <= pairing_judged(pairing) || 2 * like.slower > like.all);
        if (like.slower == pairing->tally[VERDICT_SLOWER] && telling)
            ADD(common, "all %s (%zu of the %zu such cases)", trait_words(first->after, trait).text, like.slower,
                like.all);
    }
    if (!*common.text)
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
    for (const struct change *change = pairing->changes; change < pairing->changes + pairing->count; change++)
        if (is_slower(change) && change->before->clock_mhz && change->after->clock_mhz) {
            moments_add(&before, change->before->clock_mhz);
            moments_add(&after, change->after->clock_mhz);
        }
    if (after.mean < 0.99 * before.mean)
        ADD(*suspects, "the SM clock in the slower cases was %.0f MHz against %.0f", after.mean, before.mean);
}

struct sentence causes_suspects(const struct pairing *pairing)
{
    static const char *const limits[] = {"max_sm_clock_mhz", "application_clock_mhz", "memory_clock_mhz",
                                         "power_limit_w", "sm_count"};
    const struct run *before = pairing->before, *after = pairing->after;
    struct sentence suspects = {""};
    if (!pairing->tally[VERDICT_SLOWER])
        return suspects;
    add_observed_clock(pairing, &suspects);
    if (setting_number(after, "other_processes") > 0)
        ADD(suspects, "another process was using the GPU");
    if (!before)
        return suspects;
    for (size_t i = 0; i < LENGTH(limits); i++)
        if (setting_number(after, limits[i]) && setting_number(after, limits[i]) < setting_number(before, limits[i]))
            ADD(suspects, "a lower %s", limits[i]);
    if (!text_equal(run_setting(before, "kernel_hash"), run_setting(after, "kernel_hash")) ||
        !same_value(run_setting(before, "toolkit_version"), run_setting(after, "toolkit_version")))
        ADD(suspects, "the kernels were built from other sources, flags or tools");
    if (!*suspects.text && !text_equal(run_setting(before, "driver_version"), run_setting(after, "driver_version")) &&
        !*causes_other_changes(pairing).text)
        ADD(suspects, "the driver, as nothing else on record changed");
    return suspects;
}
