#include "words.h"

#include <stdlib.h>

enum { GROUPS_NAMED_MAX = 3 };

#define SAY(sentence, ...) TEXT_JOIN((sentence)->text, "; ", __VA_ARGS__)

const char *status_word(enum status status)
{
    return status == STATUS_OK ? "PASS" : status == STATUS_WRONG ? "FAIL" : "CANNOT JUDGE";
}

static double typical_ns(const struct record *record)
{
    return record && record_timed(record) ? exp(record->log_times.mean) : NAN;
}

double case_old_ns(const struct judged_case *c)
{
    return typical_ns(c->before);
}

double case_new_ns(const struct judged_case *c)
{
    return c->timed ? case_old_ns(c) * (1 + c->change.percent / 100) : typical_ns(c->after);
}

struct label case_percent_text(const struct judged_case *c)
{
    return c->timed ? text_f("%+.1f%%", c->change.percent) : (struct label){""};
}

struct label case_interval_text(const struct judged_case *c)
{
    return c->timed && change_has_interval(&c->change) ? text_f("%+.1f to %+.1f%%", c->change.low, c->change.high)
                                                       : (struct label){""};
}

const char *case_note(const struct judged_case *c)
{
    if (c->timed && !change_has_interval(&c->change))
        return "only one process";
    if (c->timed)
        return c->change.percent <= c->change.threshold &&
                       percent_of(c->after->log_times.mean - c->before->log_times.mean) > c->change.threshold
                   ? "looked slower, but not in fresh processes"
                   : "";
    if (c->verdict == VERDICT_ADDED)
        return c->before ? "no baseline, as it was skipped before" : "no baseline";
    return c->after ? c->after->note : "";
}

struct sentence case_name_and_note(const struct judged_case *c)
{
    struct sentence text;
    struct label pass = causes_slower_pass(c);
    const char *note = *pass.text ? pass.text : case_note(c);
    TEXT_SET(text.text, "%s%s%s", case_record(c)->name, *pass.text ? ": in pass " : *note ? ": " : "", note);
    return text;
}

/* "NAME, 27.4 us -> 29 us (+5.8%)", or "NAME (the note)". */
static struct sentence case_and_times(const struct judged_case *c)
{
    struct sentence text;
    TEXT_SET(text.text, "%s", text_cut(case_record(c)->name, 250).text);
    if (c->timed)
        TEXT_APPEND(text.text, ", %s -> %s (%s)", text_duration(case_old_ns(c)).text,
                    text_duration(case_new_ns(c)).text, case_percent_text(c).text);
    else if (*case_note(c))
        TEXT_APPEND(text.text, " (%s)", text_cut(case_note(c), 150).text);
    return text;
}

struct sentence case_summary(const struct judged_case *c)
{
    struct sentence summary;
    struct label pass = causes_slower_pass(c);
    TEXT_SET(summary.text, "%s: %s%s%s", verdict_names[c->verdict], case_and_times(c).text,
             *pass.text ? ", in pass " : "", pass.text);
    return summary;
}

/* Of the cases with one verdict; for undecided, of the suspects. */
static void say_cases(struct sentence *reason, const struct pairing *p, enum verdict verdict, const char *one,
                      const char *many)
{
    const struct judged_case *worst = p->cases;
    size_t count = verdict == VERDICT_UNDECIDED ? p->suspects : p->tally[verdict], all = 0;
    while (worst->verdict != verdict)
        worst++;
    for (enum verdict any = 0; any < VERDICT_SKIPPED; any++)
        all += p->tally[any];
    SAY(reason, "%zu of %zu cases %s%s %s", count, all, count == 1 ? one : many,
        count == 1     ? ":"
        : worst->timed ? ". The worst is"
                       : ". One is",
        case_and_times(worst).text);
}

static const struct judged_case *slowest_case(const struct pairing *p, const struct group *group)
{
    const struct judged_case *c = p->cases;
    while (!c->timed || !group_has(group, c->after))
        c++;
    return c;
}

static void say_group(struct sentence *reason, const struct pairing *p, const struct group *group)
{
    bool first = !*reason->text;
    struct label which = group->kind == GROUP_ALL      ? text_f("overall")
                         : group->kind == GROUP_FAMILY ? text_f("on the family %s", group->name)
                                                       : text_f("on the strategy %s", group->name);
    SAY(reason, "%.1f%% slower %s", group->change.percent, which.text);
    if (first)
        TEXT_APPEND(reason->text, ". The worst case is %s", case_and_times(slowest_case(p, group)).text);
}

static void say_runs(struct sentence *reason, const struct run *run, const char *called, enum finding_kind kind)
{
    if (kind == FOUND_INCOMPLETE && run && run->incomplete)
        SAY(reason, "%s is incomplete (%s)", called, run->incomplete);
    if (kind == FOUND_ALL_SKIPPED && run_is_all_skipped(run))
        SAY(reason, "every case of %s was skipped, so it measured nothing%s%s", called, *run->records->note ? ": " : "",
            run->records->note);
}

static void say_finding(struct sentence *reason, const struct pairing *p, enum finding_kind kind)
{
    switch (kind) {
    case FOUND_MISCOUNT:
        say_cases(reason, p, VERDICT_MISCOUNT, "miscounts", "miscount");
        break;
    case FOUND_TURNED_LOSSY:
        say_cases(reason, p, VERDICT_TURNED_LOSSY, "turned lossy", "turned lossy");
        break;
    case FOUND_SLOWER_CASE:
        say_cases(reason, p, VERDICT_SLOWER, "is slower", "are slower");
        break;
    case FOUND_FAILED:
        say_cases(reason, p, VERDICT_FAILED, "failed", "failed");
        break;
    case FOUND_MISSING:
        say_cases(reason, p, VERDICT_MISSING, "is missing", "are missing");
        break;
    case FOUND_NEWLY_SKIPPED:
        say_cases(reason, p, VERDICT_NEWLY_SKIPPED, "is newly skipped", "are newly skipped");
        break;
    case FOUND_NO_BASELINE:
        say_cases(reason, p, VERDICT_NO_BASELINE, "failed in the old run", "failed in the old run");
        break;
    case FOUND_SUSPECT:
        say_cases(reason, p, VERDICT_UNDECIDED, "looks slower, but is too noisy to be sure of",
                  "look slower, but are too noisy to be sure of");
        break;
    case FOUND_SLOWER_OVERALL:
        say_group(reason, p, &p->overall);
        break;
    case FOUND_SLOWER_GROUP: /* a card that is slow on everything is slow on every group too */
        for (size_t i = 0; i < p->slow_group_count && i < GROUPS_NAMED_MAX && !pairing_found(p, FOUND_SLOWER_OVERALL);
             i++)
            say_group(reason, p, &p->slow_groups[i]);
        break;
    case FOUND_INCOMPLETE:
    case FOUND_ALL_SKIPPED:
        say_runs(reason, p->before, "the old run", kind);
        say_runs(reason, p->after, "the run", kind);
        break;
    case FOUND_NO_NEW_RUN:
        SAY(reason, "this GPU is missing from the new results");
        break;
    case FOUND_OTHER_MODEL:
        SAY(reason, "the runs are on different GPU models");
        break;
    case FOUND_SAME_RUN:
        SAY(reason, "the new run is the same run as the old one, and a run compared with itself shows nothing");
        break;
    case FOUND_OLD_DRIVER:
        SAY(reason, "this GPU is still on driver %s, and others have a new one",
            run_setting(p->after, "driver_version"));
        break;
    case FOUND_NOT_REPEATED:
        SAY(reason, "the newest run does not repeat %s", p->after->not_repeated);
        break;
    case FOUND_NOTHING_TO_COMPARE:
        SAY(reason, "%s",
            p->typical  ? "no other GPU of this model, driver and build has times to compare with"
            : p->before ? "no exact case has a time in both runs"
                        : "there is no earlier run to compare with");
        break;
    case FOUND_MOSTLY_NEW:
        SAY(reason, "the baseline covers only %zu of the %zu new cases", pairing_judged(p),
            pairing_judged(p) + p->tally[VERDICT_ADDED]);
        break;
    case FOUND_NOISE: {
        const struct judged_case *worst = slowest_case(p, &p->overall);
        bool first = !*reason->text;
        SAY(reason, "%zu of %zu cases %s", p->noisy, pairing_judged(p),
            change_has_interval(&worst->change) ? "are too noisy to show a slowdown" : "had only one process");
        if (first)
            TEXT_APPEND(reason->text, ". The worst is %s", case_and_times(worst).text);
        break;
    }
    case FINDING_KINDS:
        break;
    }
}

struct sentence pairing_reason(const struct pairing *pairing)
{
    struct sentence reason = {""};
    for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++)
        if (pairing_found(pairing, kind))
            say_finding(&reason, pairing, kind);
    if (pairing->stand_in &&
        (pairing_found(pairing, FOUND_SLOWER_CASE) || pairing_found(pairing, FOUND_SLOWER_OVERALL)))
        SAY(&reason, "but the old times are of another card, and healthy cards differ");
    return reason;
}

static struct label gpu_name(const struct pairing *pairing)
{
    return text_f("%s on %s", run_setting(pairing_run(pairing), "gpu_uuid"), run_setting(pairing_run(pairing), "host"));
}

struct sentence comparison_reason(const struct comparison *comparison)
{
    struct sentence reason = pairing_reason(comparison->ranked[0]);
    if (*reason.text && comparison->count > 1)
        TEXT_APPEND(reason.text, " (%s)", gpu_name(comparison->ranked[0]).text);
    return reason;
}

struct sentence pairing_verdict(const struct pairing *pairing)
{
    struct sentence verdict;
    if (pairing->status != STATUS_OK)
        TEXT_SET(verdict.text, "%s: %s", status_word(pairing->status), pairing_reason(pairing).text);
    else if (pairing->newcomer)
        TEXT_SET(verdict.text, "PASS: a new GPU with no baseline, which counted right");
    else
        TEXT_SET(verdict.text, "PASS: none of %zu cases is shown to be slower than its threshold allows",
                 pairing_judged(pairing));
    return verdict;
}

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
    if (first == FOUND_INCOMPLETE || first == FOUND_ALL_SKIPPED)
        return p->before && (p->before->incomplete || run_is_all_skipped(p->before));
    if (first == FOUND_SUSPECT || first == FOUND_NOISE)
        return p->before && p->cases->timed && p->cases->before->timed_count < 2;
    return first == FOUND_NO_BASELINE || first == FOUND_MOSTLY_NEW || first == FOUND_OTHER_MODEL ||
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
        c = slowest_case(p, group);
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
            out, format, "This would have caught %g%% on %zu cases, %g%% on %zu%s.", sizes[0], least[0], sizes[1],
            least[1],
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
