#include "fleet_page.h"

#include "charts.h"
#include "harness/base/memory.h"
#include "harness/report/formats/palette.h"
#include "harness/report/verdicts/words.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { DRAWN_CARDS_MAX = 32 };

/* The cards of one model, driver and build, the worst first. */
struct kind {
    const struct pairing **cards;
    size_t count;
};

/* The families that tell a slow memory, L2 or SM apart. "" is every case. */
static const struct {
    const char *family, *name;
} parts[] = {
    {"", "every case"}, {"ceiling", "only reading"}, {"global", "global atomics"}, {"shared", "shared memory"}};

static struct label card_name(const struct run *run)
{
    return text_f("%s %s", run_setting(run, "host"), text_cut(run_setting(run, "gpu_uuid"), 12).text);
}

/* The change from the median card; NAN if the card has no such case. */
static double part_percent(const struct pairing *card, const char *family)
{
    struct group group = *family ? comparison_group(card, family, 0, 1) : card->overall;
    return group.cases ? group.change.percent : NAN;
}

static enum status draw_cards(struct page *page, const struct kind *kind)
{
    struct series_chart chart;
    struct label caption = chart_device_caption(kind->cards[0]->after);
    size_t shown = MIN(kind->count, DRAWN_CARDS_MAX), timed = 0;
    for (size_t i = 0; i < shown; i++)
        timed += kind->cards[i]->overall.cases;
    if (!timed)
        return STATUS_OK;
    TRY(series_start(&chart, page, caption.text));
    for (size_t i = 0; i < shown; i++)
        series_label(&chart, (double)i + 1, card_name(kind->cards[i]->after).text);
    for (size_t part = 0; part < LENGTH(parts); part++)
        for (size_t i = 0, points = 0; i < shown; i++) {
            double percent = part_percent(kind->cards[i], parts[part].family);
            if (isnan(percent))
                continue;
            if (!points++)
                series_add(&chart, parts[part].name, palette_style(text_f("fleet:%s", parts[part].family).text),
                           STROKE_SOLID);
            series_point(&chart, (double)i + 1, percent, percent, percent);
        }
    if (shown < kind->count)
        TEXT_APPEND(caption.text, "; the worst %zu of %zu cards", shown, kind->count);
    return series_draw(&chart, page,
                       (struct series_axes){.title = "Each card against the median card",
                                            .caption = caption.text,
                                            .values = "% more time (right is slower)",
                                            .mark = "0"});
}

static void add_card(struct sheet *sheet, const struct pairing *card, bool alone, const struct run_page *own)
{
    struct grid grid = grid_main(card->after);
    const struct record *ceiling = grid.count ? grid.cells->ceiling : NULL;
    sheet_add(sheet, "%s", card_name(card->after).text);
    if (own)
        sheet_link(sheet, path_join("..", path_join(own->folder.text, "index.html").text).text);
    sheet_add(sheet, "%s", ceiling ? text_figure(record_rate(ceiling)).text : "");
    sheet_add(sheet, "%s", card->overall.cases && !alone ? text_f("%+.1f%%", card->overall.change.percent).text : "");
    sheet_add(sheet, "%s",
              card->status == STATUS_OK               ? status_word(card->status)
              : alone && card->status != STATUS_WRONG ? "no other card to judge it by"
                                                      : pairing_verdict(card).text);
    grid_free(&grid);
}

static enum status write_kind(struct page *page, const struct kind *kind, const struct run_page *pages, size_t count)
{
    struct sheet sheet;
    page_heading(page, 2, chart_device_caption(kind->cards[0]->after).text);
    page_box(page, "beside");
    TRY(draw_cards(page, kind));
    sheet_start(&sheet, "card|>ceiling, G/s|>time|verdict");
    for (size_t i = 0; i < kind->count; i++)
        add_card(&sheet, kind->cards[i], kind->count == 1, run_page_find(pages, count, kind->cards[i]->after));
    sheet_finish(&sheet, page->out, FORMAT_HTML);
    page_box_end(page);
    return STATUS_OK;
}

static struct label winner_of(const struct run *run, const struct workload *workload)
{
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);)
        if (ranking.count && workload_order(&ranking.first->workload, workload, 0) == 0) {
            const struct record *winner = ranking_simplest(&ranking);
            return text_f("%s %s", winner->strategy, text_figure(record_rate(winner)).text);
        }
    return text_f("%s", "");
}

/* The rows are the main grid of the GPU that has the most cases. */
static void write_winners(struct page *page, const struct kind *kinds, size_t count)
{
    const struct run **gpus = NULL, *fullest = NULL;
    size_t gpu_count = 0;
    struct sheet sheet;
    sheet_start(&sheet, "workload");
    for (const struct kind *kind = kinds; kind < kinds + count; kind++) {
        const struct run *run = kind->cards[0]->typical;
        if (run_is_on_cpu(run))
            continue;
        *APPEND(gpus, gpu_count) = run;
        fullest = !fullest || run->count > fullest->count ? run : fullest;
        sheet_add_heading(&sheet, chart_device_caption(run).text, false);
    }
    struct grid grid = gpu_count > 1 ? grid_main(fullest) : (struct grid){0};
    for (const struct ranking *cell = grid.cells; cell < grid.cells + grid.count; cell++) {
        sheet_add(&sheet, "%s", workload_caption(&cell->first->workload, ~GRID_AXES).text);
        for (size_t i = 0; i < gpu_count; i++)
            sheet_add(&sheet, "%s", winner_of(gpus[i], &cell->first->workload).text);
    }
    if (grid.count) {
        page_heading(page, 2, "The winners side by side");
        print_paragraph(
            page->out, FORMAT_HTML,
            "The fastest exact strategy (the simplest, in a tie) and its G events/s, on a typical card: %s.",
            workload_caption(&grid.cells->first->workload, GRID_AXES).text);
    }
    sheet_finish(&sheet, page->out, FORMAT_HTML);
    grid_free(&grid);
    free(gpus);
}

/* Those with a card that failed come first, then the largest. */
static int compare_kinds(const void *left, const void *right)
{
    const struct kind *a = left, *b = right;
    int order = (b->cards[0]->status == STATUS_WRONG) - (a->cards[0]->status == STATUS_WRONG);
    order = order ? order : (a->count < b->count) - (a->count > b->count);
    return order ? order : (a->cards[0] > b->cards[0]) - (a->cards[0] < b->cards[0]);
}

enum status fleet_page_write(const struct comparison *fleet, const struct run_page *pages, size_t page_count,
                             const char *folder)
{
    struct page page;
    struct kind *kinds = NULL;
    size_t count = 0;
    enum status status = STATUS_OK;
    TRY(page_start(&page, folder, "The cards side by side"));
    if (pages)
        page_refer(&page, "../index.html", "All runs");
    for (const struct pairing **card = fleet->ranked; card < fleet->ranked + fleet->count; card++) {
        size_t i = 0;
        while (i < count && kinds[i].cards[0]->typical != (*card)->typical)
            i++;
        struct kind *kind = i < count ? &kinds[i] : APPEND(kinds, count);
        *APPEND(kind->cards, kind->count) = *card;
    }
    if (kinds)
        qsort(kinds, count, sizeof *kinds, compare_kinds);
    for (size_t i = 0; i < count && status == STATUS_OK; i++)
        status = write_kind(&page, &kinds[i], pages, page_count);
    write_winners(&page, kinds, count);
    for (size_t i = 0; i < count; i++)
        free(kinds[i].cards);
    free(kinds);
    return page_finish(&page, status);
}
