#include "verdict_words.h"

enum { NAMES_LENGTH_MAX = 1400 };

const char *status_word(enum status status)
{
    return status == STATUS_OK ? "PASS" : status == STATUS_WRONG ? "FAIL" : "CANNOT JUDGE";
}

struct label change_text(const struct change *change)
{
    return change->timed ? text_f("%+.1f%%", change_percent(change)) : text_f("%s", "");
}

struct label change_interval_text(const struct change *change)
{
    double low, high;
    if (!change->tested)
        return text_f("%s", "");
    change_interval(change, &low, &high);
    return text_f("%+.1f to %+.1f%%", low, high);
}

const char *change_note(const struct change *change)
{
    if (change->timed)
        return change->refuted ? "looked slower, but not in fresh processes" : change->tested ? "" : "only one process";
    if (change->verdict == VERDICT_ADDED)
        return change->before ? "no baseline, as it was skipped before" : "no baseline";
    return change->after ? change->after->note : "";
}

struct sentence change_summary(const struct change *change)
{
    struct sentence summary = {""};
    struct label pass = causes_slower_pass(change);
    TEXT_SET(summary.text, "%s", verdict_names[change->verdict]);
    if (change->timed)
        TEXT_APPEND(summary.text, " %s", change_text(change).text);
    if (*pass.text)
        TEXT_APPEND(summary.text, ", in %s", pass.text);
    if (*change_note(change))
        TEXT_APPEND(summary.text, ": %s", change_note(change));
    return summary;
}

struct sentence pairing_summary(const struct pairing *pairing)
{
    struct sentence summary;
    if (pairing->status != STATUS_OK)
        TEXT_SET(summary.text, "%s: %s", status_word(pairing->status), pairing->reason);
    else if (pairing->newcomer)
        TEXT_SET(summary.text, "PASS: a new GPU with no baseline, which counted right");
    else
        TEXT_SET(summary.text, "PASS: no case slower, of %zu", pairing_judged(pairing));
    return summary;
}

struct sentence pairing_without_baseline(const struct pairing *pairing)
{
    struct sentence names = {""}, all = {""};
    const char *why = "";
    size_t count = 0, unnamed = 0;
    for (size_t i = 0; i < pairing->count; i++) {
        const struct change *change = &pairing->changes[i];
        if (!change->gates || change->verdict != VERDICT_ADDED || !change->before)
            continue;
        why = count++ ? why : change->before->note;
        if (strlen(names.text) < NAMES_LENGTH_MAX)
            TEXT_JOIN(names.text, ", ", "%s", change->after->name);
        else
            unnamed++;
    }
    if (count)
        TEXT_SET(all.text, "%zu skipped in the old run%s: %s%s", count,
                 *why ? text_f(" (%s)", text_cut(why, 250).text).text : "", names.text,
                 unnamed ? text_f(", and %zu more", unnamed).text : "");
    return all;
}
