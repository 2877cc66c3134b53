#include "history_page.h"

#include "harness/base/memory.h"
#include "harness/report/formats/palette.h"
#include "harness/report/verdicts/history_text.h"
#include "harness/report/verdicts/opening.h"
#include "series_chart.h"

#include <stdlib.h>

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
        timeline_print(t, page.out, FORMAT_HTML);
        status = has_times(t) ? draw_families(t, &page) : STATUS_OK;
    }
    return page_finish(&page, status);
}
