/* The winner for each number of counters and distribution, as a coloured grid. */
#include "charts.h"

#include "harness/analysis/axes.h"
#include "harness/analysis/ranking.h"
#include "harness/base/memory.h"

#include <stdlib.h>

struct cell {
    const struct record *winner;
    double share_of_ceiling;
    size_t others_tied;
    struct label map; /* the workload without its counters and distribution */
};

static int column_of(const struct cell *cells, size_t count, const struct cell *cell)
{
    int column = 0;
    for (size_t i = 0; i < count; i++) {
        bool first_of_its_size = true;
        for (size_t j = 0; j < i; j++)
            first_of_its_size &= cells[j].winner->counters != cells[i].winner->counters;
        column += first_of_its_size && cells[i].winner->counters < cell->winner->counters;
    }
    return column;
}

static enum status draw_map(struct page *page, const struct run *run, const struct cell *cells, size_t count)
{
    struct figure figure;
    struct words columns = {""}, rows = {""}, names = {""}, figures = {""};
    TRY(figure_start(&figure, page->folder.text, text_f("winners %s", cells->map.text).text));
    int row = -1;
    for (const struct cell *cell = cells; cell < cells + count; cell++) {
        const struct record *winner = cell->winner;
        row += cell == cells || !text_equal(winner->distribution, cell[-1].winner->distribution);
        fprintf(figure.data, "%d %d %d\n", column_of(cells, count, cell), row, strategy_position(winner->strategy));
        words_add(&columns, text_count(winner->counters).text);
        words_add(&rows, winner->distribution);
        words_add(&names, text_f("%s%s", winner->strategy, cell->others_tied ? "*" : "").text);
        words_add(&figures,
                  text_f("%s G/s, %.0f%%", text_figure(record_rate(winner)).text, 100 * cell->share_of_ceiling).text);
    }
    struct label title = text_f("Fastest exact strategy: %s", cells->map.text);
    return page_figure(page, &figure, "map",
                       (const char *const[]){title.text, chart_device_caption(run).text, columns.text, rows.text,
                                             names.text, figures.text, NULL});
}

/* Stable, since the records' own order puts distributions and counters in sequence. */
static int compare_maps(const void *left, const void *right)
{
    const struct cell *a = left, *b = right;
    int order = -strcmp(a->winner->source, b->winner->source);
    order = order ? order : strcmp(a->map.text, b->map.text);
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
        struct label rest = axis_describe_rest(winner, ALONG_COUNTERS);
        const char *after_distribution = strstr(rest.text, ", ");
        cells[count++] = (struct cell){winner, record_rate(winner) / record_rate(ranking.ceiling), ranking.tied - 1,
                                       text_f("%s", after_distribution ? after_distribution + 2 : "")};
    }
    qsort(cells, count, sizeof *cells, compare_maps);
    if (count)
        print_paragraph(page->out, FORMAT_HTML,
                        "Each cell has the winner's rate and its share of the ceiling. A star "
                        "marks a tie, of which the simplest strategy is shown.");
    enum status status = STATUS_OK;
    for (size_t first = 0, end = 0; first < count && status == STATUS_OK; first = end) {
        while (end < count && text_equal(cells[end].map.text, cells[first].map.text))
            end++;
        status = draw_map(page, run, cells + first, end - first);
    }
    free(cells);
    return status;
}
