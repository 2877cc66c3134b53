/* The winner for each number of counters and distribution, as a coloured grid. */
#include "charts.h"

#include "harness/report/advice/speedup.h"
#include "harness/report/formats/palette.h"

#include <sys/param.h>

enum { COLUMNS_MAX = 4 }; /* in one picture */

static enum status draw_columns(struct page *page, const struct run *run, const struct grid *grid, size_t first,
                                size_t end)
{
    struct figure figure;
    struct words columns = {""}, rows = {""}, names = {""}, figures = {""};
    struct label shared = workload_caption(&grid->cells->first->workload, GRID_AXES);
    TRY(figure_start(&figure, page->folder.text,
                     text_f("winners %s %s", shared.text, first ? text_f("%zu", first).text : "").text));
    for (size_t column = first; column < end; column++)
        words_add(&columns, axis_words(&grid->columns[column]->workload, AXIS_DISTRIBUTION).text);
    for (size_t row = 0; row < grid->row_count; row++) {
        words_add(&rows, axis_words(&grid->rows[row]->workload, AXIS_COUNTERS).text);
        for (size_t column = first; column < end; column++) {
            const struct ranking *cell = grid_cell(grid, row, column);
            if (!cell)
                continue;
            const struct record *winner = ranking_simplest(cell);
            fprintf(figure.data, "%zu %zu %d\n", column - first, row, palette_style(winner->strategy));
            words_add(&names, text_f("%s%s", winner->strategy, cell->tied > 1 ? "*" : "").text);
            words_add(&figures, text_f("%s G/s%s%s", text_figure(record_rate(winner)).text, cell->ceiling ? ", " : "",
                                       speedup_share(winner, cell->ceiling).text)
                                    .text);
        }
    }
    struct label caption = text_f("%s; %s", shared.text, chart_device_caption(run).text);
    return page_figure(page, &figure, "map",
                       (const char *const[]){"The fastest exact strategy, and its share of the ceiling", caption.text,
                                             columns.text, rows.text, names.text, figures.text, NULL});
}

enum status chart_winner_map(struct page *page, const struct run *run, const struct grid *grid)
{
    for (size_t first = 0; first < grid->column_count; first += COLUMNS_MAX)
        TRY(draw_columns(page, run, grid, first, MIN(first + COLUMNS_MAX, grid->column_count)));
    return STATUS_OK;
}
