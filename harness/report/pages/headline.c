#include "headline.h"

#include "contest.h"
#include "harness/analysis/ranking_grid.h"
#include "harness/base/memory.h"
#include "harness/report/advice/speedup.h"
#include "harness/workload/headline_grid.h"
#include "probe_tables.h"
#include "topics.h"

#include <stdlib.h>

static struct workload headline_workload(double counters, double distribution)
{
    struct workload workload = workload_default();
    axis_set(&workload, AXIS_COUNTERS, counters);
    axis_set(&workload, AXIS_DISTRIBUTION, distribution);
    axis_set(&workload, AXIS_EVENTS, HEADLINE_EVENTS);
    return workload;
}

/* The workloads of the grid on which the run has both `auto` and the ceiling. The caller frees the rankings. */
static struct topic_rows grid_rows(const struct run *run)
{
    struct grid grid = grid_around(run, &(struct record){.sweep = "counters", .workload = headline_workload(1, 0)});
    struct axis_values counters, distributions;
    struct topic_rows rows = {0};
    axis_parse(AXIS_COUNTERS, HEADLINE_COUNTERS, &counters);
    axis_parse(AXIS_DISTRIBUTION, HEADLINE_DISTRIBUTIONS, &distributions);
    for (size_t i = 0; i < counters.count * distributions.count; i++) {
        struct workload workload =
            headline_workload(counters.values[i / distributions.count], distributions.values[i % distributions.count]);
        for (const struct ranking *cell = grid.cells; cell < grid.cells + grid.count; cell++)
            if (workload_order(&cell->first->workload, &workload, 0) == 0 && cell->ceiling && cell->automatic)
                *APPEND(rows.rankings, rows.count) = *cell;
    }
    grid_free(&grid);
    return rows;
}

static void print_shares(const struct run *run, const struct topic_rows *grid, FILE *out, enum format format)
{
    struct speedup shares = {0}, streams = {0};
    for (const struct ranking *cell = grid->rankings; cell < grid->rankings + grid->count; cell++)
        speedup_add(&shares, cell->automatic, cell->ceiling);
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);)
        if (text_equal(ranking.first->sweep, "streams"))
            speedup_add(&streams, ranking.automatic, ranking.ceiling);
    struct label stream = text_f("This run did not measure the harder streams");
    if (streams.worst)
        stream = text_f("On the worst of %.0f harder streams it reaches %s%% (%s)", streams.log_ratios.count,
                        speedup_figure(100 * streams.least).text,
                        workload_caption(&streams.worst->workload, ~GRID_AXES).text);
    print_paragraph(out, format,
                    "Over %zu such workloads it reaches %.1f%% of the ceiling, and %s%% on the worst (%s). %s.",
                    grid->count, 100 * speedup_mean(&shares), speedup_figure(100 * shares.least).text,
                    workload_caption(&shares.worst->workload, ~GRID_AXES).text, stream.text);
}

static void print_stored(const struct run *run, const struct topic_rows *grid, bool whole, FILE *out,
                         enum format format)
{
    struct contest contest = contest_make(grid->rankings, grid->count, grid->rankings->automatic->strategy, "peer");
    print_paragraph(out, format,
                    "Counting %s stored keys on %s, in G events/s. countbench is the strategy %s, and the ceiling only "
                    "reads the keys.%s",
                    text_count(HEADLINE_EVENTS).text, run_setting(run, "gpu"), contest.own,
                    contest.rival_count ? " A dash is a workload that a rival cannot run." : "");
    contest_print_table(&contest, whole, out, format);
    print_shares(run, grid, out, format);
    contest_print_leads(&contest, out, format);
}

static int compare_by_counters(const void *left, const void *right)
{
    const struct workload *a = &((const struct ranking *)left)->first->workload;
    const struct workload *b = &((const struct ranking *)right)->first->workload;
    int order = workload_order(a, b, AXIS_BIT(AXIS_DISTRIBUTION));
    return order ? order : workload_order(a, b, 0);
}

/* The workloads of that topic's first picture. */
static void print_in_kernel(const struct run *run, FILE *out)
{
    const struct topic *topic = topics;
    struct topic_rows all = topic_rows(topic, run), rows = all.count ? topic_picture_rows(topic, &all, 0) : all;
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++)
        if (topic_subject(topic, &rows.rankings[i]))
            rows.rankings[count++] = rows.rankings[i];
    if (count) {
        qsort(rows.rankings, count, sizeof *rows.rankings, compare_by_counters);
        struct contest contest =
            contest_make(rows.rankings, count, topic_subject(topic, rows.rankings)->strategy, "global,peer,stored");
        print_paragraph(out, FORMAT_MARKDOWN,
                        "Counting inside a kernel (%s), in G events/s. countbench is the device header. Its rivals are "
                        "CUB, two kinds of global atomics, and storing the keys for the library.",
                        topic_describe(rows.rankings->first, ~GRID_AXES).text);
        contest_print_table(&contest, false, out, FORMAT_MARKDOWN);
        contest_print_leads(&contest, out, FORMAT_MARKDOWN);
    }
    free(all.rankings);
}

/* A line for each topic, and then a section for each, and for the probes. */
static void print_sweeps(const struct run *run, FILE *out)
{
    struct sheet sheet;
    sheet_start(&sheet, "sweep|result");
    for (const struct topic *topic = topics; topic->sweep; topic++)
        if (*topic_sentence(topic, run, true).text) {
            sheet_add(&sheet, "%s", topic->sweep);
            sheet_add(&sheet, "%s", topic_sentence(topic, run, true).text);
        }
    sheet_finish(&sheet, out, FORMAT_MARKDOWN);
    for (const struct topic *topic = topics; topic->sweep; topic++)
        topic_print_tables(topic, run, out);
    probe_tables_print(run, out);
}

static enum status write_markdown(const struct page *page, const struct run *run, const struct topic_rows *grid,
                                  bool whole)
{
    struct path path = path_join(page->folder.text, whole ? "figures.md" : "headline.md");
    FILE *file;
    TRY(file_create(path.text, &file));
    print_stored(run, grid, whole, file, FORMAT_MARKDOWN);
    (whole ? print_sweeps : print_in_kernel)(run, file);
    return file_finish(path.text, file);
}

enum status headline_write(struct page *page, const struct run *run)
{
    struct topic_rows grid = grid_rows(run);
    if (!grid.rankings)
        return STATUS_OK;
    page_heading(page, 2, "Against its peers");
    print_stored(run, &grid, false, page->out, FORMAT_HTML);
    enum status status = write_markdown(page, run, &grid, false);
    if (status == STATUS_OK)
        status = write_markdown(page, run, &grid, true);
    free(grid.rankings);
    return status;
}
