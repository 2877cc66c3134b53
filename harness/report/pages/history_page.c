#include "history_page.h"

#include "harness/base/memory.h"
#include "harness/report/formats/palette.h"
#include "harness/report/verdicts/history_text.h"
#include "harness/report/verdicts/opening.h"
#include "series_chart.h"

#include <stdlib.h>

enum { FAMILIES_DRAWN = 5 };

static bool starts_driver(const struct timeline *timeline, size_t era)
{
    const struct era *eras = timeline->eras;
    return !era || era == timeline->era_count || !runs_agree(&eras[era - 1].run, &eras[era].run, "driver_version");
}

/* A point for each driver, at the mean of its eras. Without an example, the median of all the cases. */
static void add_family(struct series_chart *chart, const struct timeline *timeline, const struct record *example)
{
    struct moments percents = {0};
    for (size_t era = 0, driver = 0, points = 0; era < timeline->era_count; era++) {
        double percent = era_percent(&timeline->eras[era], example ? example->family : NULL);
        if (!isnan(percent))
            moments_add(&percents, percent);
        if (!starts_driver(timeline, era + 1))
            continue;
        if (percents.count && !points++)
            series_add(chart, example ? example->family : "all cases",
                       palette_style(example ? example->strategy : "auto"), example ? STROKE_SOLID : STROKE_BAND);
        if (percents.count)
            series_point(chart, (double)driver, percents.mean, percents.mean, percents.mean);
        percents = (struct moments){0};
        driver++;
    }
}

struct family {
    const struct record *example; /* its first case, whose strategy gives it a colour */
    double moved_percent;         /* the most, either way */
};

static int compare_families(const void *left, const void *right)
{
    const struct family *a = left, *b = right;
    int order = (a->moved_percent < b->moved_percent) - (a->moved_percent > b->moved_percent);
    return order ? order : strcmp(a->example->family, b->example->family);
}

/* Those that moved most come first. The caller frees them. */
static struct family *list_families(const struct timeline *timeline, size_t *count)
{
    struct family *families = NULL;
    const struct era *end = timeline->eras + timeline->era_count;
    *count = 0;
    for (const struct era *era = timeline->eras; era < end; era++)
        for (const struct record *r = era->run.records; r < era->run.records + era->run.count; r++) {
            size_t i = 0;
            while (i < *count && !text_equal(families[i].example->family, r->family))
                i++;
            if (i == *count)
                *APPEND(families, *count) = (struct family){r, -1};
        }
    for (struct family *family = families; family < families + *count; family++)
        for (const struct era *era = timeline->eras; era < end; era++)
            family->moved_percent = fmax(family->moved_percent, fabs(era_percent(era, family->example->family)));
    if (families)
        qsort(families, *count, sizeof *families, compare_families);
    return families;
}

static enum status draw_families(const struct timeline *timeline, struct page *page)
{
    struct series_chart chart;
    size_t count;
    TRY(series_start(&chart, page, timeline->gpu));
    struct family *families = list_families(timeline, &count);
    add_family(&chart, timeline, NULL);
    for (size_t i = 0; i < count && i < FAMILIES_DRAWN; i++)
        add_family(&chart, timeline, families[i].example);
    free(families);
    for (size_t era = 0, driver = 0; era < timeline->era_count; era++)
        if (starts_driver(timeline, era))
            series_label(&chart, (double)driver++, era_setting(&timeline->eras[era], "driver_version"));
    return series_draw(
        &chart, page,
        (struct series_axes){
            "Time along driver versions",
            text_f("The median case, of all and of the families that moved most; %s", timeline->gpu).text,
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

static bool has_one_driver(const struct timeline *timeline)
{
    for (size_t era = 1; era < timeline->era_count; era++)
        if (starts_driver(timeline, era))
            return false;
    return true;
}

static enum status write_timeline(const struct timeline *timeline, struct page *page)
{
    page_heading(page, 2, timeline->gpu);
    if (has_one_driver(timeline))
        print_paragraph(page->out, FORMAT_HTML,
                        "Only one driver was measured. A run under another will start a chart.");
    else if (has_times(timeline))
        TRY(draw_families(timeline, page));
    timeline_print(timeline, page->out, FORMAT_HTML);
    return STATUS_OK;
}

enum status history_write_page(const struct history *history, const char *folder)
{
    struct page page;
    enum status status = STATUS_OK;
    TRY(page_start(&page, folder, "Counting along driver versions"));
    print_overall_verdict(page.out, FORMAT_HTML, &history->check);
    for (int alone = 0; alone < 2; alone++) /* the models that have a history come first */
        for (size_t i = 0; i < history->count && status == STATUS_OK; i++)
            if (has_one_driver(&history->timelines[i]) == alone)
                status = write_timeline(&history->timelines[i], &page);
    return page_finish(&page, status);
}
