#include "comparison_report.h"

#include "harness/analysis/causes.h"
#include "page.h"

#include <math.h>

enum { ROWS_MAX = 15, UNGATED_ROWS_MAX = 5 };

static const char *status_word(enum status status)
{
    return status == STATUS_OK ? "PASS" : status == STATUS_WRONG ? "FAIL" : "CANNOT JUDGE";
}

static const struct run *either_run(const struct pairing *pairing)
{
    return pairing->after ? pairing->after : pairing->before;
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

static struct label typical_time(const struct record *record, bool for_people)
{
    if (!record || !record_timed(record))
        return text_f("%s", "");
    return for_people ? text_duration(exp(record->log_times.mean)) : text_f("%.1f", exp(record->log_times.mean));
}

static void print_csv(const struct comparison *comparison, FILE *out)
{
    struct sheet sheet;
    sheet_start(
        &sheet,
        "case|verdict|gates|>change_percent|>low_percent|>high_percent|>p_corrected|>threshold_percent|>old_time_ns|"
        ">new_time_ns|old_driver|new_driver|old_gpu_uuid|new_gpu_uuid|host|gpu_verdict");
    for (const struct pairing *pairing = comparison->pairings; pairing < comparison->pairings + comparison->count;
         pairing++)
        for (size_t i = 0; i < pairing->count || i == 0; i++) { /* a missing GPU gets a row too */
            const struct change *c =
                pairing->count ? &pairing->changes[i] : &(struct change){.verdict = VERDICT_MISSING, .gates = true};
            double low = 0, high = 0;
            if (c->tested)
                change_interval(c, &low, &high);
            sheet_add(&sheet, "%s", change_record(c) ? change_record(c)->name : "");
            sheet_add(&sheet, "%s", verdict_names[c->verdict]);
            sheet_add(&sheet, "%s", c->gates ? "true" : "false");
            sheet_add(&sheet, "%s", c->timed ? text_f("%.4f", change_percent(c)).text : "");
            sheet_add(&sheet, "%s", c->tested ? text_f("%.4f", low).text : "");
            sheet_add(&sheet, "%s", c->tested ? text_f("%.4f", high).text : "");
            sheet_add(&sheet, "%s", c->tested ? text_f("%.4g", c->test.p).text : "");
            sheet_add(&sheet, "%s", c->timed ? text_f("%.4g", c->threshold_percent).text : "");
            sheet_add(&sheet, "%s", typical_time(c->before, false).text);
            sheet_add(&sheet, "%s", typical_time(c->after, false).text);
            for (const char *const *key = (const char *const[]){"driver_version", "gpu_uuid", NULL}; *key; key++) {
                sheet_add(&sheet, "%s", pairing->before ? run_setting(pairing->before, *key) : "");
                sheet_add(&sheet, "%s", pairing->after ? run_setting(pairing->after, *key) : "");
            }
            sheet_add(&sheet, "%s", run_setting(either_run(pairing), "host"));
            sheet_add(&sheet, "%s", status_word(pairing->status));
        }
    sheet_finish(&sheet, out, FORMAT_CSV);
}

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

static void print_changes(const struct pairing *pairing, FILE *out, enum format format)
{
    struct sheet sheet;
    size_t shown[2] = {0}, hidden = 0;
    sheet_start(&sheet, "verdict|>change|>90% interval|>old|>new|case");
    for (const struct change *c = pairing->changes; c < pairing->changes + pairing->count; c++) {
        if (c->verdict >= VERDICT_SAME || (!c->gates && c->verdict == VERDICT_UNDECIDED))
            continue;
        if (format != FORMAT_HTML && shown[c->gates]++ >= (c->gates ? ROWS_MAX : UNGATED_ROWS_MAX)) {
            hidden++;
            continue;
        }
        const char *note = !c->timed && c->after ? c->after->note : "";
        sheet_add(&sheet, "%s%s", verdict_names[c->verdict], c->gates ? "" : " (no gate)");
        sheet_add(&sheet, "%s", change_text(c).text);
        sheet_add(&sheet, "%s", change_interval_text(c).text);
        sheet_add(&sheet, "%s", typical_time(c->before, true).text);
        sheet_add(&sheet, "%s", typical_time(c->after, true).text);
        sheet_add(&sheet, "%s%s%s", change_record(c)->name, *note ? ": " : "", note);
    }
    sheet_finish(&sheet, out, format);
    if (hidden)
        print_paragraph(out, format, "... and %zu more; --format csv has every case.", hidden);
}

static void print_pairing(const struct pairing *pairing, FILE *out, enum format format, double threshold_percent,
                          bool in_detail)
{
    print_run(out, format, "old", pairing->before);
    print_run(out, format, pairing->before ? "new" : "GPU", pairing->after);
    print_sentence(out, format, "Also changed", causes_other_changes(pairing).text);
    struct label tally = {""};
    size_t ungated = pairing->count;
    for (enum verdict verdict = 0; verdict < VERDICTS; ungated -= pairing->tally[verdict++])
        if (pairing->tally[verdict])
            TEXT_JOIN(tally.text, ", ", "%zu %s", pairing->tally[verdict], verdict_names[verdict]);
    if (ungated)
        TEXT_JOIN(tally.text, "; ", "%zu that never gate", ungated);
    print_sentence(out, format, "Cases", tally.text);
    size_t coarse = 0;
    for (const struct change *c = pairing->changes; c < pairing->changes + pairing->count; c++)
        coarse += c->gates && c->threshold_percent > threshold_percent;
    if (coarse)
        print_paragraph(out, format,
                        "%zu cases last only microseconds, and are judged at their resolution_ns, which is coarser "
                        "than the threshold.",
                        coarse);
    if (in_detail)
        print_changes(pairing, out, format);
    print_sentence(out, format, "The slower cases", causes_in_common(pairing).text);
    print_sentence(out, format, "Likely cause", causes_suspects(pairing).text);
    print_sentence(out, format, status_word(pairing->status), pairing->reason);
    fputs(format == FORMAT_TEXT ? "\n" : "", out);
}

static void print_pairings(const struct comparison *comparison, FILE *out, enum format format, bool passes_too)
{
    for (const int *status = (const int[]){STATUS_WRONG, STATUS_UNJUDGED, passes_too ? STATUS_OK : -1, -1};
         *status >= 0; status++)
        for (size_t i = 0; i < comparison->count; i++)
            if ((int)comparison->pairings[i].status == *status)
                print_pairing(&comparison->pairings[i], out, format, comparison->threshold_percent,
                              *status != STATUS_OK || comparison->count == 1);
    print_paragraph(out, format, "Verdict: %s (threshold %g%%)", status_word(comparison->status),
                    comparison->threshold_percent);
}

static void comparison_print(const struct comparison *comparison, FILE *out, enum format format)
{
    if (format == FORMAT_CSV)
        print_csv(comparison, out);
    else
        print_pairings(comparison, out, format, true);
}

void comparison_print_fleet(const struct comparison *comparison, FILE *out, enum format format)
{
    if (format == FORMAT_CSV) {
        print_csv(comparison, out);
        return;
    }
    struct sheet sheet;
    sheet_start(&sheet, "model|driver|>GPUs|>pass");
    for (size_t i = 0; i < comparison->count; i++) {
        const struct run *run = comparison->pairings[i].after;
        size_t like = 0, passed = 0, earlier = 0;
        for (size_t j = 0; j < comparison->count; j++)
            if (runs_are_alike(run, comparison->pairings[j].after)) {
                like++;
                earlier += j < i;
                passed += comparison->pairings[j].status == STATUS_OK;
            }
        if (earlier)
            continue;
        sheet_add(&sheet, "%s", run_setting(run, "gpu"));
        sheet_add(&sheet, "%s", run_setting(run, "driver_version"));
        sheet_add(&sheet, "%zu", like);
        sheet_add(&sheet, "%zu", passed);
    }
    sheet_finish(&sheet, out, format);
    print_paragraph(out, format,
                    "Each GPU is held against the median of the others of its model and driver, shown as old.");
    fputs(format == FORMAT_TEXT ? "\n" : "", out);
    print_pairings(comparison, out, format, false);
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
