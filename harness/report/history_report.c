#include "history_report.h"

#include "comparison_report.h"
#include "palette.h"

#include <math.h>

enum { STEP_ROWS_AN_ERA = 10, TICKS_MAX = 8 };

static void print_eras(const struct timeline *timeline, FILE *out, enum format format)
{
    struct sheet sheet;
    sheet_start(&sheet, "driver|>runs|>time against the first|>stepped slower|>stepped faster|note");
    for (size_t i = 0; i < timeline->era_count; i++) {
        const struct era *era = &timeline->eras[i];
        size_t steps[VERDICTS] = {0};
        for (size_t s = 0; s < timeline->steps.count; s++)
            steps[timeline->steps.changes[s].verdict] += timeline->steps.changes[s].group == i;
        double percent = timeline_percent(timeline, i, NULL);
        bool rebuilt = i && !text_equal(era->kernel_hash, era[-1].kernel_hash);
        sheet_add(&sheet, "%s", era->driver);
        sheet_add(&sheet, "%zu", era->runs);
        sheet_add(&sheet, "%s", isnan(percent) ? "" : text_f("%+.2f%%", percent).text);
        sheet_add(&sheet, "%zu", steps[VERDICT_SLOWER]);
        sheet_add(&sheet, "%zu", steps[VERDICT_FASTER]);
        sheet_add(&sheet, "%s%s", era->miscounts ? text_f("%zu MISCOUNTED ", era->miscounts).text : "",
                  rebuilt ? "the kernels changed too" : "");
    }
    sheet_finish(&sheet, out, format);
}

void history_print(const struct timeline *timeline, FILE *out, enum format format)
{
    print_paragraph(out, format, "%s: %zu exact cases", timeline->gpu, timeline->case_count);
    print_eras(timeline, out, format);
    struct sheet sheet;
    size_t in_era = 0;
    sheet_start(&sheet, "first at driver|step|>change|>90% interval|case");
    for (size_t i = 0; i < timeline->steps.count; i++) {
        const struct change *step = &timeline->steps.changes[i];
        in_era = i && step->group == step[-1].group ? in_era + 1 : 0;
        if (in_era >= STEP_ROWS_AN_ERA && format != FORMAT_HTML)
            continue;
        sheet_add(&sheet, "%s", timeline->eras[step->group].driver);
        sheet_add(&sheet, "%s", verdict_names[step->verdict]);
        sheet_add(&sheet, "%s", change_text(step).text);
        sheet_add(&sheet, "%s", change_interval_text(step).text);
        sheet_add(&sheet, "%s", step->after->name);
    }
    size_t hidden = timeline->steps.count - sheet_rows(&sheet);
    sheet_finish(&sheet, out, format);
    if (hidden)
        print_paragraph(out, format, "... and %zu more; --format csv has every step.", hidden);
    if (!timeline->steps.count)
        print_paragraph(out, format, "No case stepped.");
    fputs(format == FORMAT_TEXT ? "\n" : "", out);
}

void history_start_csv(struct sheet *sheet)
{
    sheet_start(sheet, "gpu|driver_version|case|verdict|>change_percent");
}

void history_add_csv(const struct timeline *timeline, struct sheet *sheet)
{
    for (size_t i = 0; i < timeline->steps.count; i++) {
        const struct change *step = &timeline->steps.changes[i];
        sheet_add(sheet, "%s", timeline->gpu);
        sheet_add(sheet, "%s", timeline->eras[step->group].driver);
        sheet_add(sheet, "%s", step->after->name);
        sheet_add(sheet, "%s", verdict_names[step->verdict]);
        sheet_add(sheet, "%.4f", change_percent(step));
    }
}

/* A line for each family, in the colour of its first case's strategy. */
static enum status draw_families(const struct timeline *timeline, struct page *page)
{
    struct figure figure;
    struct words names = {""}, styles = {""}, ticks = {""};
    TRY(figure_start(&figure, page->folder.text, timeline->gpu));
    for (size_t i = 0; i < timeline->case_count; i++) {
        const struct record *first = timeline->cases[i];
        size_t earlier = 0;
        while (!text_equal(timeline->cases[earlier]->family, first->family))
            earlier++;
        if (earlier < i)
            continue;
        words_add(&names, first->family);
        TEXT_APPEND(styles.text, "%d 0 %d ", palette_style(first->strategy), record_is_counting(first) ? 2 : 1);
        for (size_t era = 0; era < timeline->era_count; era++) {
            double percent = timeline_percent(timeline, era, first->family);
            if (!isnan(percent))
                fprintf(figure.data, "%zu %g %g %g\n", era, percent, percent, percent);
        }
        fputs("\n\n", figure.data);
    }
    for (size_t era = 0; era < timeline->era_count; era += (timeline->era_count + TICKS_MAX - 1) / TICKS_MAX) {
        TEXT_APPEND(ticks.text, "%zu ", era);
        words_add(&ticks, timeline->eras[era].driver);
    }
    return page_figure(page, &figure, "lines",
                       (const char *const[]){"Time along driver versions: the geometric mean of each family",
                                             timeline->gpu, "driver", "% change in time (up is slower)", "linear",
                                             names.text, styles.text, ticks.text, NULL});
}

enum status history_draw(const struct timeline *timeline, struct page *page)
{
    page_heading(page, 2, timeline->gpu);
    history_print(timeline, page->out, FORMAT_HTML);
    return timeline->case_count ? draw_families(timeline, page) : STATUS_OK;
}
