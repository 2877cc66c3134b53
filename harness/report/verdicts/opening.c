#include "opening.h"

#include <stdlib.h>

static void add_option(struct sentence *command, const char *option, const char *value)
{
    char *word = text_for_shell(value ? value : "");
    if (value && *value)
        TEXT_APPEND(command->text, " --%s %s", option, word);
    free(word);
}

/* Whether measuring the new run again would not help. */
static bool lacks_baseline(const struct pairing *p, enum finding_kind first)
{
    if (first == FOUND_SUSPECT || first == FOUND_NOISE)
        return p->before && p->cases->timed && p->cases->before->timed_count < 2;
    return first == FOUND_NO_BASELINE || first == FOUND_MOSTLY_NEW || first == FOUND_POOR_OLD_RUN ||
           first == FOUND_NOTHING_TO_COMPARE;
}

static void add_repetition(struct sentence *step, const struct comparison *comparison, const struct pairing *p,
                           enum finding_kind first)
{
    const struct run *reference = pairing_reference(p) ? pairing_reference(p) : p->after;
    const struct judged_case *c = NULL;
    double threshold = comparison->threshold_percent;
    if (first <= FOUND_SLOWER_CASE || first == FOUND_FAILED ||
        (first == FOUND_SUSPECT && !pairing_found(p, FOUND_NOISE))) {
        c = p->cases;
        threshold = comparison->of_fleet && c->timed ? c->change.threshold : threshold;
    } else if (comparison->of_fleet && first <= FOUND_SLOWER_GROUP) {
        const struct group *group = first == FOUND_SLOWER_GROUP ? p->slow_groups : &p->overall;
        c = pairing_slowest(p, group);
        threshold = group->change.threshold;
    }
    /* In a fleet or a history, each case has a reference of its own. */
    const struct judged_case *shown = first == FOUND_MISSING ? p->cases : c;
    if (c || !comparison->of_fleet)
        add_option(step, "baseline",
                   !shown ? reference->folder : (shown->before ? shown->before : shown->after)->folder);
    add_option(step, "case", c ? case_record(c)->name : NULL);
    add_option(step, "keys", run_setting(reference, "key_file"));
    add_option(step, "threshold", threshold != THRESHOLD_PERCENT_DEFAULT ? text_f("%.3g", threshold).text : NULL);
    add_option(step, "processes", pairing_found(p, FOUND_NOISE) ? "20" : NULL);
}

struct sentence pairing_next_step(const struct comparison *comparison, const struct pairing *p)
{
    struct sentence step = {""};
    if (!p->findings)
        return step;
    enum finding_kind first = (enum finding_kind)__builtin_ctz(p->findings);
    struct label where = comparison->count > 1 ? text_f(", on %s", gpu_name(p).text) : (struct label){""};
    if (first == FOUND_OTHER_MODEL) {
        TEXT_SET(step.text, "For the ratios between the models, add --across-models");
    } else if (!lacks_baseline(p, first)) {
        TEXT_SET(step.text, "To measure it again%s: countbench run", where.text);
        add_repetition(&step, comparison, p, first);
    } else if (comparison->of_fleet) {
        TEXT_SET(step.text, "To measure more GPUs with the same driver and build: countbench run --device all");
    } else {
        TEXT_SET(step.text, "To make a whole run to compare with%s: countbench run", where.text);
    }
    return step;
}

/* What a verdict could have seen. Of several GPUs, the one that could see least speaks. */
static void print_sensitivity(FILE *out, enum format format, const struct pairing *first, size_t count)
{
    double finest = INFINITY, overall = 0;
    size_t least[2] = {SIZE_MAX, SIZE_MAX};
    for (const struct pairing *p = first; p < first + count; p++)
        for (const struct judged_case *c = p->cases; c < p->cases + p->count; c++)
            finest = c->gates && c->timed ? fmin(finest, c->change.threshold) : finest;
    double sizes[2] = {ceil(finest) + 1, ceil(finest) + 3};
    for (const struct pairing *p = first; p < first + count; p++) {
        for (int i = 0; i < 2 && pairing_judged(p); i++) {
            size_t caught = 0;
            for (const struct judged_case *c = p->cases; c < p->cases + p->count; c++)
                caught += c->gates && c->timed && c->change.limit < sizes[i];
            least[i] = caught < least[i] ? caught : least[i];
        }
        overall = fmax(overall, p->overall.change.limit);
    }
    if (least[1] && least[1] != SIZE_MAX)
        print_paragraph(
            out, format, "This would have caught a slowdown of %g%% on %zu cases, %g%% on %zu%s.", sizes[0], least[0],
            sizes[1], least[1],
            overall && isfinite(overall) ? text_f(", and %.1f%% on all together", ceil(10 * overall) / 10).text : "");
}

void print_verdict(FILE *out, enum format format, const struct comparison *comparison, const struct pairing *pairing)
{
    print_paragraph(out, format, "%s.", pairing_verdict(pairing).text);
    if (pairing->status != STATUS_OK)
        print_paragraph(out, format, "%s", pairing_next_step(comparison, pairing).text);
    print_sensitivity(out, format, pairing, 1);
}

void print_overall_verdict(FILE *out, enum format format, const struct comparison *comparison)
{
    if (comparison->status != STATUS_OK || comparison->count == 1) {
        print_verdict(out, format, comparison, comparison->ranked[0]);
        return;
    }
    print_paragraph(out, format, "PASS: none of %zu GPUs miscounts, or is slower than %s.", comparison->count,
                    comparison->of_fleet ? "the others of its model, driver and build" : "it was");
    print_sensitivity(out, format, comparison->pairings, comparison->count);
}
