/* The winner for each number of counters and distribution, as a coloured grid. */
#include "charts.h"

#include "harness/analysis/along.h"
#include "harness/analysis/ranking.h"
#include "harness/base/memory.h"
#include "palette.h"

#include <stdlib.h>

#define MAP_AXES (AXIS_BIT(AXIS_COUNTERS) | AXIS_BIT(AXIS_DISTRIBUTION))

struct cell {
    const struct record *winner;
    double share_of_ceiling;
    size_t others_tied;
};

static uint32_t counters_of(const struct cell *cell)
{
    return cell->winner->workload.stream.counters;
}

static int column_of(const struct cell *cells, size_t count, const struct cell *cell)
{
    int column = 0;
    for (size_t i = 0; i < count; i++) {
        bool first_of_its_size = true;
        for (size_t j = 0; j < i; j++)
            first_of_its_size &= counters_of(&cells[j]) != counters_of(&cells[i]);
        column += first_of_its_size && counters_of(&cells[i]) < counters_of(cell);
    }
    return column;
}

static enum status draw_map(struct page *page, const struct run *run, const struct cell *cells, size_t count)
{
    struct figure figure;
    struct words columns = {""}, rows = {""}, names = {""}, figures = {""};
    struct label shared = workload_caption(&cells->winner->workload, MAP_AXES);
    TRY(figure_start(&figure, page->folder.text, text_f("winners %s", shared.text).text));
    int row = -1;
    for (const struct cell *cell = cells; cell < cells + count; cell++) {
        const struct record *winner = cell->winner;
        row += cell == cells || !along_same_line(winner, cell[-1].winner, AXIS_BIT(AXIS_COUNTERS));
        fprintf(figure.data, "%d %d %d\n", column_of(cells, count, cell), row, palette_style(winner->strategy));
        words_add(&columns, axis_words(&winner->workload, AXIS_COUNTERS).text);
        words_add(&rows, axis_words(&winner->workload, AXIS_DISTRIBUTION).text);
        words_add(&names, text_f("%s%s", winner->strategy, cell->others_tied ? "*" : "").text);
        words_add(&figures,
                  text_f("%s G/s, %.0f%%", text_figure(record_rate(winner)).text, 100 * cell->share_of_ceiling).text);
    }
    struct label title = text_f("Fastest exact strategy: %s", shared.text);
    return page_figure(page, &figure, "map",
                       (const char *const[]){title.text, chart_device_caption(run).text, columns.text, rows.text,
                                             names.text, figures.text, NULL});
}

/* Stable, since the records' own order puts distributions and counters in sequence. */
static int compare_maps(const void *left, const void *right)
{
    const struct cell *a = left, *b = right;
    int order = workload_order(&a->winner->workload, &b->winner->workload, MAP_AXES);
    return order ? order : (a->winner > b->winner) - (a->winner < b->winner);
}

enum status chart_winner_maps(struct page *page, const struct run *run)
{
    struct cell *cells = memory_zeroed(run->count, sizeof *cells);
    size_t count = 0;
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);) {
        if (!ranking.count || !ranking.ceiling || !text_equal(ranking.first->sweep, "counters"))
            continue;
        const struct record *winner = ranking_simplest(&ranking);
        cells[count++] = (struct cell){winner, record_rate(winner) / record_rate(ranking.ceiling), ranking.tied - 1};
    }
    qsort(cells, count, sizeof *cells, compare_maps);
    if (count)
        print_paragraph(page->out, FORMAT_HTML,
                        "Each cell has the winner's rate and its share of the ceiling. A star "
                        "marks a tie, of which the simplest strategy is shown.");
    enum status status = STATUS_OK;
    for (size_t first = 0, end = 0; first < count && status == STATUS_OK; first = end) {
        while (end < count && along_same_line(cells[end].winner, cells[first].winner, MAP_AXES))
            end++;
        status = draw_map(page, run, cells + first, end - first);
    }
    free(cells);
    return status;
}
