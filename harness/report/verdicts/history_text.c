#include "history_text.h"

#include "history_data.h"
#include "opening.h"

enum { STEP_ROWS_AN_ERA = 10 };

static void print_eras(const struct timeline *timeline, FILE *out, enum format format)
{
    struct sheet sheet;
    sheet_start(&sheet,
                "driver|>runs|>median case against the first|>cases slower|>cases faster|what changed|GPU|note");
    for (const struct era *era = timeline->eras; era < timeline->eras + timeline->era_count; era++) {
        const struct pairing *steps = era->steps.pairings;
        double percent = era_percent(era, NULL);
        sheet_add(&sheet, "%s", era_setting(era, "driver_version"));
        sheet_add(&sheet, "%zu", era->runs);
        sheet_add(&sheet, "%s", isnan(percent) ? "" : text_f("%+.2f%%", percent).text);
        sheet_add(&sheet, "%zu", steps->tally[VERDICT_SLOWER]);
        sheet_add(&sheet, "%zu", steps->tally[VERDICT_FASTER]);
        sheet_add(&sheet, "%s", differences_text(era->differences).text);
        sheet_add(&sheet, "%s", text_cut(era_setting(era, "gpu_uuid"), 12).text);
        sheet_add(&sheet, "%s", pairing_reason(steps).text);
    }
    sheet_finish(&sheet, out, format);
}

static void add_step(struct sheet *sheet, const struct era *era, const struct judged_case *step)
{
    unsigned causes = era_causes(era, step);
    sheet_add(sheet, "%s", era_setting(era, "driver_version"));
    sheet_add(sheet, "%s", verdict_names[step->verdict]);
    sheet_add(sheet, "%s", case_percent_text(step).text);
    sheet_add(sheet, "%s", case_interval_text(step).text);
    sheet_add(sheet, "%s", step->timed && !causes ? "unknown" : differences_text(causes).text);
    sheet_add(sheet, "%s", case_name_and_note(step).text);
}

void timeline_print(const struct timeline *timeline, FILE *out, enum format format)
{
    struct sheet sheet;
    size_t hidden = 0;
    bool quiet = timeline->era_count > 1;
    print_eras(timeline, out, format);
    sheet_start(&sheet, "first at driver|step|>change|>interval|cause|case");
    for (const struct era *era = timeline->eras; era < timeline->eras + timeline->era_count; era++) {
        const struct pairing *p = era->steps.pairings;
        size_t steps = 0;
        for (const struct judged_case *c = p->cases; c < p->cases + p->count; c++)
            if (case_is_step(c) && (steps++ < STEP_ROWS_AN_ERA || format == FORMAT_HTML))
                add_step(&sheet, era, c);
            else
                hidden += case_is_step(c);
        quiet &= !steps && p->status == STATUS_OK && !change_is_faster(&p->overall.change);
    }
    sheet_finish(&sheet, out, format);
    if (hidden)
        print_paragraph(out, format, "... and %zu more; --format csv has every step.", hidden);
    if (quiet)
        print_paragraph(out, format, "No case became slower or faster.");
}

void history_print(const struct history *history, bool checks, FILE *out, enum format format)
{
    if (format == FORMAT_CSV) {
        history_write_csv(history, out);
    } else if (format == FORMAT_JSON) {
        history_write_json(history, out);
    } else if (format == FORMAT_JUNIT) {
        history_write_junit(history, out);
    } else {
        print_overall_verdict(out, format, &history->check);
        /* A check that passes has said all. */
        for (size_t i = 0; i < history->count && !(checks && history->check.status == STATUS_OK); i++) {
            print_paragraph(out, format, "%s:", history->timelines[i].gpu);
            timeline_print(&history->timelines[i], out, format);
        }
        print_paragraph(out, format, "Verdict: %s (each case's newest time against its first%s)",
                        status_word(history->check.status), checks ? "" : "; only --check makes this the exit status");
    }
}
