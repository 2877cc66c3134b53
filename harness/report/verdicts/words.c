#include "words.h"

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

struct sentence case_and_times(const struct judged_case *c)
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

/* A finding that is about the cases of one verdict has a verb for one and for many. Some others always read the same.
 */
static const struct phrase {
    const char *one, *many;
    enum verdict verdict;
} phrases[FINDING_KINDS] = {
    [FOUND_MISCOUNT] = {"miscounts", "miscount", VERDICT_MISCOUNT},
    [FOUND_TURNED_LOSSY] = {"turned lossy", "turned lossy", VERDICT_TURNED_LOSSY},
    [FOUND_SLOWER_CASE] = {"is slower", "are slower", VERDICT_SLOWER},
    [FOUND_FAILED] = {"failed", "failed", VERDICT_FAILED},
    [FOUND_MISSING] = {"is missing", "are missing", VERDICT_MISSING},
    [FOUND_NEWLY_SKIPPED] = {"is newly skipped", "are newly skipped", VERDICT_NEWLY_SKIPPED},
    [FOUND_NO_BASELINE] = {"failed in the old run", "failed in the old run", VERDICT_NO_BASELINE},
    [FOUND_SUSPECT] = {"looks slower, but is too noisy to be sure of", "look slower, but are too noisy to be sure of",
                       VERDICT_UNDECIDED},
    [FOUND_NO_NEW_RUN] = {"this GPU is missing from the new results"},
    [FOUND_OTHER_MODEL] = {"the runs are on different GPU models"},
    [FOUND_SAME_RUN] = {"the new run is the same run as the old one, and a run compared with itself shows nothing"},
};

static void say_cases(struct sentence *reason, const struct pairing *p, const struct phrase *phrase)
{
    enum verdict verdict = phrase->verdict;
    const struct judged_case *worst = p->cases;
    size_t count = verdict == VERDICT_UNDECIDED ? p->suspects : p->tally[verdict], all = 0;
    while (worst->verdict != verdict)
        worst++;
    for (enum verdict any = 0; any < VERDICT_SKIPPED; any++)
        all += p->tally[any];
    SAY(reason, "%zu of %zu cases %s%s %s", count, all, count == 1 ? phrase->one : phrase->many,
        count == 1     ? ":"
        : worst->timed ? ". The worst is"
                       : ". One is",
        case_and_times(worst).text);
}

static void say_group(struct sentence *reason, const struct pairing *p, const struct group *group)
{
    bool first = !*reason->text;
    struct label which = group->kind == GROUP_ALL      ? text_f("overall")
                         : group->kind == GROUP_FAMILY ? text_f("on the family %s", group->name)
                                                       : text_f("on the strategy %s", group->name);
    SAY(reason, "%.1f%% slower %s", group->change.percent, which.text);
    if (first)
        TEXT_APPEND(reason->text, ". The worst case is %s", case_and_times(pairing_slowest(p, group)).text);
}

static void say_run(struct sentence *reason, const struct run *run, const char *called)
{
    if (run->incomplete)
        SAY(reason, "%s is incomplete (%s)", called, run->incomplete);
    else
        SAY(reason, "every case of %s was skipped%s%s", called, *run->records->note ? ": " : "", run->records->note);
}

static void say_finding(struct sentence *reason, const struct pairing *p, enum finding_kind kind)
{
    bool first = !*reason->text;
    size_t judged = pairing_judged(p);
    if (phrases[kind].many)
        say_cases(reason, p, &phrases[kind]);
    else if (phrases[kind].one)
        SAY(reason, "%s", phrases[kind].one);
    else if (kind == FOUND_SLOWER_OVERALL)
        say_group(reason, p, &p->overall);
    else if (kind == FOUND_SLOWER_GROUP && !pairing_found(p, FOUND_SLOWER_OVERALL)) /* or all its groups are slow */
        for (size_t i = 0; i < p->slow_group_count && i < GROUPS_NAMED_MAX; i++)
            say_group(reason, p, &p->slow_groups[i]);
    else if (kind == FOUND_POOR_OLD_RUN)
        say_run(reason, p->before, "the old run");
    else if (kind == FOUND_POOR_NEW_RUN)
        say_run(reason, p->after, "the run");
    else if (kind == FOUND_OLD_DRIVER)
        SAY(reason, "this GPU is still on driver %s, and others have a new one",
            run_setting(p->after, "driver_version"));
    else if (kind == FOUND_NOT_REPEATED)
        SAY(reason, "the newest run does not repeat %s", p->after->not_repeated);
    else if (kind == FOUND_NOTHING_TO_COMPARE)
        SAY(reason, "%s",
            p->typical  ? "no other GPU of this model, driver and build has times to compare with"
            : p->before ? "no exact case has a time in both runs"
                        : "there is no earlier run to compare with");
    else if (kind == FOUND_MOSTLY_NEW)
        SAY(reason, "the baseline covers only %zu of the %zu new cases", judged, judged + p->tally[VERDICT_ADDED]);
    else if (kind == FOUND_NOISE)
        SAY(reason, "%zu of %zu cases %s%s%s", p->noisy, judged,
            change_has_interval(&pairing_slowest(p, &p->overall)->change) ? "are too noisy to show a slowdown"
                                                                          : "had only one process",
            first ? ". The worst is " : "", first ? case_and_times(p->cases).text : "");
}

struct sentence pairing_reason(const struct pairing *pairing)
{
    struct sentence reason = {""};
    for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++)
        if (pairing_found(pairing, kind) && !(kind == FOUND_SUSPECT && pairing->status == STATUS_WRONG))
            say_finding(&reason, pairing, kind);
    if (pairing->stand_in &&
        (pairing_found(pairing, FOUND_SLOWER_CASE) || pairing_found(pairing, FOUND_SLOWER_OVERALL)))
        SAY(&reason, "but the old times are of another card, and healthy cards differ");
    return reason;
}

struct label gpu_name(const struct pairing *pairing)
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
