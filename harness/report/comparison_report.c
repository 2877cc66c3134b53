#include "comparison_report.h"

#include "comparison_data.h"
#include "page.h"

#include <math.h>

enum { ROWS_MAX = 15, UNGATED_ROWS_MAX = 5 };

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

static struct label typical_time(const struct record *record, const struct moments *log_times)
{
    return record && record_timed(record) ? text_duration(exp((log_times ? log_times : &record->log_times)->mean))
                                          : text_f("%s", "");
}

static bool is_shown(const struct change *change)
{
    return change->gates ? change->verdict < VERDICT_SAME || change->refuted
                         : change->verdict < VERDICT_SAME && change->verdict != VERDICT_UNDECIDED;
}

static void print_changes(const struct pairing *pairing, FILE *out, enum format format)
{
    struct sheet sheet;
    size_t shown[2] = {0}, hidden = 0;
    sheet_start(&sheet, pairing->before ? "verdict|>change|>90% interval|>old|>new|case"
                                        : "verdict|>change|>90% interval|>its like|>this GPU|case");
    for (size_t i = 0; i < pairing->count; i++) {
        const struct change *c = &pairing->changes[i];
        if (!is_shown(c))
            continue;
        if (format != FORMAT_HTML && shown[c->gates]++ >= (c->gates ? ROWS_MAX : UNGATED_ROWS_MAX)) {
            hidden++;
            continue;
        }
        struct label pass = causes_slower_pass(c);
        const char *note = *pass.text ? pass.text : change_note(c);
        sheet_add(&sheet, "%s%s", verdict_names[c->verdict], c->gates ? "" : " (no gate)");
        sheet_add(&sheet, "%s", change_text(c).text);
        sheet_add(&sheet, "%s", change_interval_text(c).text);
        sheet_add(&sheet, "%s", typical_time(c->before, NULL).text);
        sheet_add(&sheet, "%s", typical_time(c->after, c->timed ? change_new_times(c) : NULL).text);
        sheet_add(&sheet, "%s%s%s", change_record(c)->name, *pass.text ? ": in pass " : *note ? ": " : "", note);
    }
    sheet_finish(&sheet, out, format);
    if (hidden)
        print_paragraph(out, format, "... and %zu more; --format csv has every case.", hidden);
}

static void print_tally(const struct comparison *comparison, const struct pairing *pairing, FILE *out,
                        enum format format)
{
    struct label tally = {""};
    size_t ungated = pairing->count, coarse = 0;
    for (enum verdict verdict = 0; verdict < VERDICTS; ungated -= pairing->tally[verdict++])
        if (pairing->tally[verdict])
            TEXT_JOIN(tally.text, ", ", "%zu %s", pairing->tally[verdict], verdict_names[verdict]);
    if (ungated)
        TEXT_JOIN(tally.text, "; ", "%zu that never gate", ungated);
    if (pairing->before && pairing->before->left_out)
        TEXT_JOIN(tally.text, "; ", "%zu left out by the options", pairing->before->left_out);
    print_sentence(out, format, "Cases", tally.text);
    print_sentence(out, format, "No baseline", pairing_without_baseline(pairing).text);
    for (size_t i = 0; i < pairing->count && !comparison->of_fleet; i++)
        coarse += pairing->changes[i].gates && pairing->changes[i].threshold_percent > comparison->threshold_percent;
    if (coarse)
        print_paragraph(out, format,
                        "%zu cases last only microseconds, and are judged at their resolution_ns, which is coarser "
                        "than the threshold.",
                        coarse);
    if (pairing->overall.cases)
        print_paragraph(out, format, "Overall: %+.2f%% in the %s, with a limit of %.2f%%.", pairing->overall.percent,
                        comparison->of_fleet ? "geometric mean" : "median case", pairing->overall.limit_percent);
}

static void print_pairing(const struct comparison *comparison, const struct pairing *pairing, FILE *out,
                          enum format format)
{
    print_run(out, format, "old", pairing->before);
    print_run(out, format, pairing->before ? "new" : "GPU", pairing->after);
    print_sentence(out, format, pairing->before ? "Also changed" : "Against the typical card",
                   causes_other_changes(pairing).text);
    print_tally(comparison, pairing, out, format);
    print_changes(pairing, out, format);
    print_sentence(out, format, "The slower cases", causes_in_common(pairing).text);
    print_sentence(out, format, "Likely cause", causes_suspects(pairing).text);
    print_sentence(out, format, status_word(pairing->status), pairing->reason);
    fputs(format == FORMAT_TEXT ? "\n" : "", out);
}

static void print_gpu_lines(const struct comparison *comparison, FILE *out, enum format format)
{
    struct sheet sheet;
    print_paragraph(out, format, "%s",
                    comparison->of_fleet ? "Each GPU against its like, the others of its model and driver:"
                                         : "Each GPU against its old run:");
    sheet_start(&sheet, "verdict|>overall|>cases|host|GPU|model|driver|note");
    for (size_t rank = 0; rank < comparison->count; rank++) {
        const struct pairing *pairing = comparison->ranked[rank];
        size_t added = pairing->tally[VERDICT_ADDED];
        sheet_add(&sheet, "%s", status_word(pairing->status));
        sheet_add(&sheet, "%s", pairing->overall.cases ? text_f("%+.2f%%", pairing->overall.percent).text : "");
        sheet_add(&sheet, "%zu", pairing_judged(pairing));
        for (const char *const *key = (const char *const[]){"host", "gpu_uuid", "gpu", "driver_version", NULL}; *key;
             key++)
            sheet_add(&sheet, "%s", run_setting(pairing_run(pairing), *key));
        if (pairing->status != STATUS_OK)
            sheet_add(&sheet, "%.*s", (int)strcspn(pairing->reason, ";("), pairing->reason);
        else
            sheet_add(&sheet, "%s", added ? text_f("%zu cases have no baseline", added).text : "");
    }
    sheet_finish(&sheet, out, format);
    fputs(format == FORMAT_TEXT ? "\n" : "", out);
}

static void print_for_people(const struct comparison *comparison, FILE *out, enum format format)
{
    bool several = comparison->count > 1 || comparison->of_fleet, said_which = false;
    if (several)
        print_gpu_lines(comparison, out, format);
    for (size_t rank = 0; rank < comparison->count; rank++) {
        const struct pairing *pairing = comparison->ranked[rank];
        if (!several || pairing->status != STATUS_OK) {
            print_pairing(comparison, pairing, out, format);
        } else if (!said_which) {
            struct sentence cases = pairing_without_baseline(pairing);
            print_sentence(out, format, text_f("No baseline on %s", run_setting(pairing->after, "gpu_uuid")).text,
                           cases.text);
            said_which = *cases.text;
        }
    }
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

static enum status draw_pairing(struct page *page, const struct comparison *comparison, const struct pairing *pairing)
{
    struct figure figure;
    size_t position = (size_t)(pairing - comparison->pairings);
    TRY(figure_start(&figure, page->folder.text, position ? text_f("changes-%zu", position + 1).text : "changes"));
    for (const struct change *c = pairing->changes; c < pairing->changes + pairing->count; c++) {
        if (!c->gates || !c->timed)
            continue;
        double low = change_percent(c), high = low;
        if (c->tested)
            change_interval(c, &low, &high);
        fprintf(figure.data, "%g %g %g %g %d\n", exp(c->before->log_times.mean) / 1000, change_percent(c), low, high,
                c->verdict == VERDICT_SAME        ? 0
                : c->verdict == VERDICT_UNDECIDED ? 1
                : c->verdict == VERDICT_FASTER    ? 2
                                                  : 3);
    }
    struct label title = text_f("Change in time from driver %s to %s", run_setting(pairing->before, "driver_version"),
                                run_setting(pairing->after, "driver_version"));
    struct label caption = text_f("%s on %s", run_setting(pairing->after, "gpu"), run_setting(pairing->after, "host"));
    return page_figure(
        page, &figure, "changes",
        (const char *const[]){title.text, caption.text, text_f("%f", comparison->threshold_percent).text, NULL});
}

static enum status comparison_draw(const struct comparison *comparison, const char *folder)
{
    struct page page;
    enum status status = STATUS_OK;
    TRY(page_start(&page, folder, text_f("Comparison: %s", status_word(comparison->status)).text));
    print_paragraph(page.out, FORMAT_HTML,
                    "Each point is an exact case with its 90%% interval. Above the band is slower.");
    for (size_t i = 0; i < comparison->count && status == STATUS_OK; i++)
        if (pairing_judged(&comparison->pairings[i]))
            status = draw_pairing(&page, comparison, &comparison->pairings[i]);
    comparison_print(comparison, page.out, FORMAT_HTML);
    return page_finish(&page, status);
}

enum status comparison_exit_status(const struct comparison *comparison)
{
    size_t count = 0;
    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->pairings[i].status == comparison->status && !count++)
            failure_set("%s: %s", status_word(comparison->status), comparison->pairings[i].reason);
    if (comparison->count > 1)
        failure_set("%s on %zu of %zu GPUs", status_word(comparison->status), count, comparison->count);
    return comparison->status;
}

enum status comparison_report(const struct comparison *comparison, enum format format, const char *folder)
{
    comparison_print(comparison, stdout, format);
    /* A picture that cannot be drawn must not change a verdict. */
    if (folder && comparison_draw(comparison, folder) == STATUS_OK)
        fprintf(stderr, "Open %s\n", path_join(folder, "index.html").text);
    else if (folder)
        fprintf(stderr, "countbench: no plot: %s\n", failure_text());
    return comparison_exit_status(comparison);
}
