#include "history_report.h"

#include "history_data.h"
#include "palette.h"
#include "series_chart.h"
#include "verdict_words.h"

#include <math.h>

enum { STEP_ROWS_AN_ERA = 10 };

static void print_eras(const struct timeline *timeline, FILE *out, enum format format)
{
    struct sheet sheet;
    sheet_start(&sheet, "driver|>runs|>time against the first|>stepped slower|>stepped faster|changed|GPU|note");
    for (size_t i = 0; i < timeline->eras.count; i++) {
        const struct stage *stage = &timeline->stages[i];
        double percent = timeline_percent(timeline, i, NULL);
        sheet_add(&sheet, "%s", era_setting(stage->era, "driver_version"));
        sheet_add(&sheet, "%zu", stage->era->runs);
        sheet_add(&sheet, "%s", isnan(percent) ? "" : text_f("%+.2f%%", percent).text);
        sheet_add(&sheet, "%zu", stage->tally[VERDICT_SLOWER]);
        sheet_add(&sheet, "%zu", stage->tally[VERDICT_FASTER]);
        sheet_add(&sheet, "%s", differences_text(stage->differences).text);
        sheet_add(&sheet, "%s", text_cut(era_setting(stage->era, "gpu_uuid"), 12).text);
        sheet_add(&sheet, "%s", stage->reason);
    }
    sheet_finish(&sheet, out, format);
}

static void add_step(struct sheet *sheet, const struct stage *stage, const struct step *step)
{
    const struct change *change = &step->change;
    struct label pass = causes_slower_pass(change);
    const char *note = *pass.text ? pass.text : change_note(change);
    bool stepped = change->verdict == VERDICT_SLOWER || change->verdict == VERDICT_FASTER;
    sheet_add(sheet, "%s", era_setting(stage->era, "driver_version"));
    sheet_add(sheet, "%s", verdict_names[change->verdict]);
    sheet_add(sheet, "%s", change_text(change).text);
    sheet_add(sheet, "%s", change_interval_text(change).text);
    sheet_add(sheet, "%s", stepped && !step->causes ? "unknown" : differences_text(step->causes).text);
    sheet_add(sheet, "%s%s%s", change_record(change)->name, *pass.text ? ": in pass " : *note ? ": " : "", note);
}

static void print_timeline(const struct timeline *timeline, FILE *out, enum format format)
{
    size_t exact = 0, hidden = 0, judged = 0;
    for (size_t i = 0; i < timeline->case_count; i++)
        exact += record_gates(timeline->cases[i]) && timeline->cases[i]->status != CASE_SKIPPED;
    print_paragraph(out, format, "%s: %zu exact cases", timeline->gpu, exact);
    print_eras(timeline, out, format);
    struct sheet sheet;
    bool quiet = true;
    sheet_start(&sheet, "first at driver|step|>change|>90% interval|cause|case");
    for (const struct stage *stage = timeline->stages; stage < timeline->stages + timeline->eras.count; stage++) {
        for (size_t i = 0; i < stage->step_count; i++)
            if (i < STEP_ROWS_AN_ERA || format == FORMAT_HTML)
                add_step(&sheet, stage, &stage->steps[i]);
            else
                hidden++;
        quiet &= !stage->step_count && stage->status == STATUS_OK && stage->overall.verdict == VERDICT_SAME;
        judged += stage->judged;
    }
    sheet_finish(&sheet, out, format);
    if (hidden)
        print_paragraph(out, format, "... and %zu more; --format csv has every step.", hidden);
    if (quiet)
        print_paragraph(out, format, "%s", judged ? "No case stepped." : "There is no earlier run to compare with.");
    fputs(format == FORMAT_TEXT ? "\n" : "", out);
}

static void print_verdict(const struct history *history, FILE *out, enum format format)
{
    print_paragraph(out, format, "Verdict: %s%s%s", status_word(history->status), *history->reason ? ": " : "",
                    history->reason);
}

void history_print(const struct history *history, FILE *out, enum format format)
{
    if (format == FORMAT_CSV) {
        history_write_csv(history, out);
    } else if (format == FORMAT_JSON) {
        history_write_json(history, out);
    } else if (format == FORMAT_JUNIT) {
        history_write_junit(history, out);
    } else {
        for (size_t i = 0; i < history->count; i++)
            print_timeline(&history->timelines[i], out, format);
        print_verdict(history, out, format);
    }
}

static bool starts_driver(const struct timeline *timeline, size_t era)
{
    const struct era *eras = timeline->eras.eras;
    return !era || era == timeline->eras.count ||
           !runs_agree(&eras[era - 1].pooled, &eras[era].pooled, "driver_version");
}

/* A point for each driver, at the mean of its eras. */
static void add_family(struct series_chart *chart, const struct timeline *timeline, const struct record *example)
{
    struct moments percents = {0};
    for (size_t era = 0, driver = 0, points = 0; era < timeline->eras.count; era++) {
        double percent = timeline_percent(timeline, era, example->family);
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
    for (size_t i = 0; i < timeline->case_count; i++) {
        size_t earlier = 0;
        while (!text_equal(timeline->cases[earlier]->family, timeline->cases[i]->family))
            earlier++;
        if (earlier == i)
            add_family(&chart, timeline, timeline->cases[i]);
    }
    for (size_t era = 0, driver = 0; era < timeline->eras.count; era++)
        if (starts_driver(timeline, era))
            series_label(&chart, (double)driver++, era_setting(&timeline->eras.eras[era], "driver_version"));
    return series_draw(&chart, page,
                       (struct series_axes){"Time along driver versions, by family", timeline->gpu,
                                            "% change in time (up is slower)", .positions = "driver"});
}

static bool has_times(const struct timeline *timeline)
{
    for (size_t era = 0; era < timeline->eras.count; era++)
        if (!isnan(timeline_percent(timeline, era, NULL)))
            return true;
    return false;
}

enum status history_write_page(const struct history *history, const char *folder)
{
    struct page page;
    enum status status = STATUS_OK;
    TRY(page_start(&page, folder, "Counting along driver versions"));
    print_verdict(history, page.out, FORMAT_HTML);
    for (const struct timeline *t = history->timelines; t < history->timelines + history->count && status == STATUS_OK;
         t++) {
        page_heading(&page, 2, t->gpu);
        print_timeline(t, page.out, FORMAT_HTML);
        status = has_times(t) ? draw_families(t, &page) : STATUS_OK;
    }
    return page_finish(&page, status);
}
