#include "history_report.h"

#include "harness/base/memory.h"
#include "history_data.h"
#include "palette.h"
#include "series_chart.h"
#include "verdict_words.h"

#include <stdlib.h>

enum { STEP_ROWS_AN_ERA = 10 };

static void print_eras(const struct timeline *timeline, FILE *out, enum format format)
{
    struct sheet sheet;
    sheet_start(&sheet, "driver|>runs|>median case against the first|>stepped slower|>stepped faster|changed|GPU|note");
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

static void print_timeline(const struct timeline *timeline, FILE *out, enum format format)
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
        print_paragraph(out, format, "No case stepped.");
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
            print_timeline(&history->timelines[i], out, format);
        }
        print_paragraph(out, format, "Verdict: %s (each case's newest time against its first%s)",
                        status_word(history->check.status), checks ? "" : "; only --check makes this the exit status");
    }
}

static bool starts_driver(const struct timeline *timeline, size_t era)
{
    const struct era *eras = timeline->eras;
    return !era || era == timeline->era_count || !runs_agree(&eras[era - 1].run, &eras[era].run, "driver_version");
}

/* A point for each driver, at the mean of its eras. */
static void add_family(struct series_chart *chart, const struct timeline *timeline, const struct record *example)
{
    struct moments percents = {0};
    for (size_t era = 0, driver = 0, points = 0; era < timeline->era_count; era++) {
        double percent = era_percent(&timeline->eras[era], example->family);
        if (!isnan(percent))
            moments_add(&percents, percent);
        if (!starts_driver(timeline, era + 1))
            continue;
        if (percents.count && !points++)
            series_add(chart, example->family, palette_style(example->strategy), STROKE_SOLID);
        if (percents.count)
            series_point(chart, (double)driver, percents.mean, percents.mean, percents.mean);
        percents = (struct moments){0};
        driver++;
    }
}

/* A line for each family, in the colour of its first case's strategy. */
static enum status draw_families(const struct timeline *timeline, struct page *page)
{
    struct series_chart chart;
    TRY(series_start(&chart, page, timeline->gpu));
    const char **drawn = NULL;
    size_t count = 0;
    for (const struct era *era = timeline->eras; era < timeline->eras + timeline->era_count; era++)
        for (const struct record *r = era->run.records; r < era->run.records + era->run.count; r++) {
            size_t i = 0;
            while (i < count && !text_equal(drawn[i], r->family))
                i++;
            if (i == count) {
                *APPEND(drawn, count) = r->family;
                add_family(&chart, timeline, r);
            }
        }
    free(drawn);
    for (size_t era = 0, driver = 0; era < timeline->era_count; era++)
        if (starts_driver(timeline, era))
            series_label(&chart, (double)driver++, era_setting(&timeline->eras[era], "driver_version"));
    return series_draw(&chart, page,
                       (struct series_axes){"Time along driver versions, by family", timeline->gpu,
                                            "% change in time (up is slower)", .positions = "driver"});
}

static bool has_times(const struct timeline *timeline)
{
    for (const struct era *era = timeline->eras; era < timeline->eras + timeline->era_count; era++)
        for (const struct record *r = era->run.records; r < era->run.records + era->run.count; r++)
            if (record_gates(r) && record_timed(r))
                return true;
    return false;
}

enum status history_write_page(const struct history *history, const char *folder)
{
    struct page page;
    enum status status = STATUS_OK;
    TRY(page_start(&page, folder, "Counting along driver versions"));
    print_overall_verdict(page.out, FORMAT_HTML, &history->check);
    for (const struct timeline *t = history->timelines; t < history->timelines + history->count && status == STATUS_OK;
         t++) {
        page_heading(&page, 2, t->gpu);
        print_timeline(t, page.out, FORMAT_HTML);
        status = has_times(t) ? draw_families(t, &page) : STATUS_OK;
    }
    return page_finish(&page, status);
}
