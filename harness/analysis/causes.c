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

enum trait { SUITE, FAMILY, STRATEGY, SOURCE, DISTRIBUTION, COUNTERS, TIMING, CODE, TRAITS };

static struct label trait_of(const struct record *r, enum trait trait)
{
    const struct label traits[TRAITS] = {
        text_f("in the %s suite", r->suite),
        text_equal(r->family, "global") ? text_f("global atomics") : text_f("of the %s family", r->family),
        text_f("%s", r->strategy),
        text_f("with source %s", r->source),
        text_f("on %s keys", r->distribution),
        text_f("on %s counters", text_count(r->counters).text),
        text_f("by %s time", r->timing),
        text_f("%s", text_equal(r->code, "jit") ? "compiled by the driver (JIT)" : "in finished machine code"),
    };
    return traits[trait];
}

static bool is_slower(const struct change *change)
{
    return change->gates && change->verdict == VERDICT_SLOWER;
}

/* Of the judged cases with this value of the trait: how many there are, and how many are slower. */
static void count_trait(const struct pairing *pairing, enum trait trait, const char *value, size_t *all, size_t *slower)
{
    *all = *slower = 0;
    for (const struct change *change = pairing->changes; change < pairing->changes + pairing->count; change++)
        if (change->gates && change->timed && text_equal(trait_of(change->after, trait).text, value)) {
            ++*all;
            *slower += is_slower(change);
        }
}

static void add_families(const struct pairing *pairing, const struct change *first, struct sentence *common)
{
    for (const struct change *change = first; change < first + pairing->tally[VERDICT_SLOWER]; change++) {
        size_t all, slower;
        struct label family = trait_of(change->after, FAMILY);
        if (strstr(common->text, family.text))
            continue;
        count_trait(pairing, FAMILY, family.text, &all, &slower);
        ADD(*common, "%zu of %zu %s", slower, all, family.text);
    }
}

struct sentence causes_in_common(const struct pairing *pairing)
{
    struct sentence common = {""};
    if (!pairing->tally[VERDICT_SLOWER])
        return common;
    const struct change *first = pairing->changes + pairing->tally[VERDICT_MISCOUNT];
    size_t all, slower;
    for (enum trait trait = 0; trait < TRAITS; trait++) {
        struct label value = trait_of(first->after, trait);
        count_trait(pairing, trait, value.text, &all, &slower);
        /* What most cases share is no clue, unless most of those are slower and no others are. */
        bool telling = all < pairing_judged(pairing) && (2 * all <= pairing_judged(pairing) || 2 * slower > all);
        if (slower == pairing->tally[VERDICT_SLOWER] && telling)
            ADD(common, "all %s (%zu of the %zu such cases)", value.text, slower, all);
    }
    if (!*common.text)
        add_families(pairing, first, &common);
    count_trait(pairing, FAMILY, "of the ceiling family", &all, &slower);
    if (slower)
        ADD(common, "ceiling slower too, in %zu of %zu workloads", slower, all);
    else if (all)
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
