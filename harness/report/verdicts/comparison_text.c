#include "comparison_text.h"

#include "comparison_data.h"

#include <math.h>

enum { ROWS_MAX = 15, PASSING_GPUS_MAX = 4, NAMED_MAX = 3 };

static void print_run(FILE *out, enum format format, const char *side, const struct run *run)
{
    if (run)
        print_paragraph(out, format, "%s: driver %s, %s, %s on %s, %s", side, run_setting(run, "driver_version"),
                        run_setting(run, "gpu_uuid"), run_setting(run, "gpu"), run_setting(run, "host"),
                        run_setting(run, "started"));
}

static void print_sentence(FILE *out, enum format format, const char *opening, const char *sentence)
{
    if (*sentence)
        print_paragraph(out, format, "%s: %s.", opening, sentence);
}

static bool is_notable(const struct judged_case *c)
{
    return c->gates ? case_is_finding(c) : c->verdict < VERDICT_UNDECIDED;
}

static void print_cases(const struct pairing *pairing, FILE *out, enum format format)
{
    struct sheet sheet;
    size_t hidden = 0;
    sheet_start(&sheet, pairing->before ? "verdict|>change|>interval|>old|>new|case"
                                        : "verdict|>change|>interval|>the others|>this GPU|case");
    for (const struct judged_case *c = pairing->cases; c < pairing->cases + pairing->count; c++) {
        bool room = format == FORMAT_HTML || sheet_rows(&sheet) < ROWS_MAX;
        hidden += is_notable(c) && !room;
        if (!is_notable(c) || !room)
            continue;
        sheet_add(&sheet, "%s%s", verdict_names[c->verdict], c->gates ? "" : " (not judged)");
        sheet_add(&sheet, "%s", case_percent_text(c).text);
        sheet_add(&sheet, "%s", case_interval_text(c).text);
        sheet_add(&sheet, "%s", isnan(case_old_ns(c)) ? "" : text_duration(case_old_ns(c)).text);
        sheet_add(&sheet, "%s", isnan(case_new_ns(c)) ? "" : text_duration(case_new_ns(c)).text);
        sheet_add(&sheet, "%s", case_name_and_note(c).text);
    }
    sheet_finish(&sheet, out, format);
    if (hidden)
        print_paragraph(out, format, "... and %zu more; --format csv has every case.", hidden);
}

static void print_tally(const struct pairing *pairing, FILE *out, enum format format)
{
    struct label tally = {""};
    size_t ungated = 0, notable[VERDICTS] = {0};
    for (const struct judged_case *c = pairing->cases; c < pairing->cases + pairing->count; c++) {
        ungated += !c->gates;
        notable[c->verdict] += !c->gates && is_notable(c);
    }
    for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
        if (pairing->tally[verdict])
            TEXT_JOIN(tally.text, ", ", "%zu %s", pairing->tally[verdict], verdict_names[verdict]);
    if (ungated)
        TEXT_JOIN(tally.text, "; ", "%zu that never gate", ungated);
    for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
        if (notable[verdict])
            TEXT_APPEND(tally.text, ", %zu of them %s", notable[verdict], verdict_names[verdict]);
    if (pairing->before && pairing->before->left_out)
        TEXT_JOIN(tally.text, "; ", "%zu left out by the options", pairing->before->left_out);
    if (pairing->overall.cases)
        TEXT_APPEND(tally.text, ". The %s changed by %+.2f%%",
                    pairing->overall.by_mean ? "geometric mean" : "median case", pairing->overall.change.percent);
    print_sentence(out, format, "Cases", tally.text);
}

/* The change is real, but not shown to pass the threshold. */
static bool is_a_little_slower(const struct judged_case *c)
{
    return c->timed && !case_is_finding(c) && c->change.low > 0;
}

static bool was_skipped(const struct judged_case *c)
{
    return c->verdict == VERDICT_ADDED && c->before;
}

static void print_names(const struct pairing *pairing, FILE *out, enum format format, const char *opening,
                        bool (*is_named)(const struct judged_case *c))
{
    struct sentence names = {""};
    size_t count = 0;
    for (const struct judged_case *c = pairing->cases; c < pairing->cases + pairing->count; c++)
        if (c->gates && is_named(c) && count++ < NAMED_MAX)
            TEXT_JOIN(names.text, ", ", "%s (%s)", c->after->name,
                      (c->timed ? case_percent_text(c) : text_cut(c->before->note, 100)).text);
    if (count > NAMED_MAX)
        TEXT_APPEND(names.text, " and %zu more", count - NAMED_MAX);
    print_sentence(out, format, opening, names.text);
}

static void print_details(const struct pairing *pairing, FILE *out, enum format format)
{
    print_run(out, format, "old", pairing->before);
    print_run(out, format, pairing->before ? "new" : "GPU", pairing->after);
    print_sentence(out, format, pairing->before ? "Also changed" : "Against the typical card",
                   causes_other_changes(pairing).text);
    print_tally(pairing, out, format);
    if (pairing->status != STATUS_OK || format == FORMAT_HTML)
        print_cases(pairing, out, format);
    if (pairing->before && !pairing_found(pairing, FOUND_SLOWER_OVERALL))
        print_names(pairing, out, format, "A little slower, but not shown to pass the threshold", is_a_little_slower);
    print_names(pairing, out, format, "No baseline, as the old run skipped them", was_skipped);
    print_sentence(out, format, "The slower cases", causes_in_common(pairing).text);
    print_sentence(out, format, "Likely cause", causes_suspects(pairing).text);
}

/* The worst first. Of those that pass, a terminal gets only a few. */
static void print_gpu_lines(const struct comparison *comparison, FILE *out, enum format format)
{
    struct sheet sheet;
    size_t passing = 0;
    sheet_start(&sheet, "verdict|>overall|>cases|host|GPU|model|driver|note");
    for (const struct pairing **p = comparison->ranked; p < comparison->ranked + comparison->count; p++) {
        size_t added = (*p)->tally[VERDICT_ADDED];
        if ((*p)->status == STATUS_OK && format != FORMAT_HTML && passing++ >= PASSING_GPUS_MAX)
            continue;
        sheet_add(&sheet, "%s", status_word((*p)->status));
        sheet_add(&sheet, "%s", (*p)->overall.cases ? text_f("%+.2f%%", (*p)->overall.change.percent).text : "");
        sheet_add(&sheet, "%zu", pairing_judged(*p));
        for (const char *const *key = (const char *const[]){"host", "gpu_uuid", "gpu", "driver_version", NULL}; *key;
             key++)
            sheet_add(&sheet, "%s", run_setting(pairing_run(*p), *key));
        sheet_add(&sheet, "%s", added ? text_f("%zu cases have no baseline", added).text : "");
    }
    sheet_finish(&sheet, out, format);
    if (passing > PASSING_GPUS_MAX)
        print_paragraph(out, format, "... and %zu more that pass; --format json has every GPU.",
                        passing - PASSING_GPUS_MAX);
}

static void print_for_people(const struct comparison *comparison, FILE *out, enum format format)
{
    bool several = comparison->count > 1;
    if (comparison->status == STATUS_OK)
        print_overall_verdict(out, format, comparison);
    for (const struct pairing **p = comparison->ranked; p < comparison->ranked + comparison->count; p++) {
        if ((*p)->status != STATUS_OK)
            print_verdict(out, format, comparison, *p);
        if ((*p)->status != STATUS_OK || !several)
            print_details(*p, out, format);
        fputs((*p)->status != STATUS_OK && format == FORMAT_TEXT ? "\n" : "", out);
    }
    if (several)
        print_gpu_lines(comparison, out, format);
    print_paragraph(out, format, "Verdict: %s (threshold %g%%)", status_word(comparison->status),
                    comparison->threshold_percent);
}

void comparison_print(const struct comparison *comparison, FILE *out, enum format format)
{
    if (format == FORMAT_CSV)
        comparison_write_csv(comparison, out);
    else if (format == FORMAT_JSON)
        comparison_write_json(comparison, out);
    else if (format == FORMAT_JUNIT)
        comparison_write_junit(comparison, out);
    else
        print_for_people(comparison, out, format);
}

enum status comparison_exit_status(const struct comparison *comparison)
{
    size_t count = 0;
    for (size_t i = 0; i < comparison->count; i++)
        count += comparison->pairings[i].status == comparison->status;
    failure_set("%s", pairing_verdict(comparison->ranked[0]).text);
    if (comparison->count > 1)
        failure_set("%s on %zu of %zu GPUs", status_word(comparison->status), count, comparison->count);
    return comparison->status;
}
