#include "terminal.h"

#include "harness/base/memory.h"
#include "harness/report/advice/clock_warning.h"
#include "harness/report/advice/speedup.h"
#include "harness/report/advice/what_to_use.h"
#include "harness/report/formats/wrap.h"
#include "probe_tables.h"
#include "run_tables.h"
#include "topics.h"

#include <stdlib.h>
#include <sys/param.h>

enum { SCREEN_COLUMNS = 100, LISTED_ROWS_MAX = 12, GRID_COLUMNS_MAX = 4, GRID_ROWS_MAX = 15, TROUBLE_ROWS_MAX = 5 };

static void print_wrapped(FILE *out, const char *text)
{
    char *printable = text_new("%s", text);
    text_make_printable(printable);
    char *wrapped = wrap_text(printable, SCREEN_COLUMNS);
    fprintf(out, "%s\n", wrapped);
    free(wrapped);
    free(printable);
}

static void print_grid(const struct run *run, const struct grid *grid, FILE *out)
{
    struct sheet sheet;
    size_t columns = MIN(grid->column_count, GRID_COLUMNS_MAX);
    print_wrapped(out, text_f("Fastest exact strategies on %s (%s), as a share of the ceiling, which is only %s:",
                              run_setting(run, "gpu"), workload_caption(&grid->cells->first->workload, GRID_AXES).text,
                              ceiling_work(&grid->cells->first->workload))
                           .text);
    sheet_start(&sheet, ">counters");
    for (size_t column = 0; column < columns; column++)
        sheet_add_heading(&sheet, axis_words(&grid->columns[column]->workload, AXIS_DISTRIBUTION).text, true);
    for (size_t row = 0; row < MIN(grid->row_count, GRID_ROWS_MAX); row++) {
        sheet_add(&sheet, "%s", axis_words(&grid->rows[row]->workload, AXIS_COUNTERS).text);
        for (size_t column = 0; column < columns; column++) {
            const struct ranking *cell = grid_cell(grid, row, column);
            const struct record *winner = cell ? ranking_simplest(cell) : NULL;
            sheet_add(&sheet, "%s %4s", cell ? winner->strategy : "",
                      cell ? speedup_share(winner, cell->ceiling).text : "-");
        }
    }
    sheet_finish(&sheet, out, FORMAT_TEXT);
}

/* A run of many workloads: its main grid, and a line for each topic. The rest is left to the report. */
static void print_digest(const struct run *run, FILE *out)
{
    struct grid grid = grid_main(run);
    struct sentences said = what_to_use(&grid);
    print_grid(run, &grid, out);
    grid_free(&grid);
    for (size_t i = 0; i < said.count; i++)
        print_wrapped(out, said.texts[i]);
    char shares[1024] = "";
    for (const struct topic *topic = topics; topic->sweep; topic++) {
        struct label sentence = topic_sentence(topic, run, false), share = topic_least_share(topic, run);
        if (*share.text)
            TEXT_JOIN(shares, ", ", "%s %s", text_lower(topic->heading).text, share.text);
        else if (*sentence.text)
            print_wrapped(out, text_f("%s: %s.", topic->heading, sentence.text).text);
    }
    if (*shares) {
        char *line = text_new("auto's least share of the ceiling: %s.", shares);
        print_wrapped(out, line);
        free(line);
    }
}

/* A narrow run was asked for its tables, so it gets them whole. */
static void print_tables(const struct run *run, FILE *out)
{
    void (*const fills[])(const struct run *, struct sheet *) = {winners_sheet, primitives_sheet, hazards_sheet,
                                                                 counters_sheet};
    const char *gap = "";
    for (size_t i = 0; i < LENGTH(fills); i++) {
        struct sheet sheet;
        fills[i](run, &sheet);
        if (sheet_rows(&sheet)) {
            fputs(gap, out);
            gap = "\n";
        }
        sheet_finish(&sheet, out, FORMAT_TEXT);
    }
}

/* For a run in which nothing won. */
static void print_why_not(const struct run *run, FILE *out)
{
    size_t strategies = 0, tried = 0;
    for (const struct record *r = run->records; r < run->records + run->count; r++) {
        strategies += !record_is_ceiling(r);
        tried += !record_is_ceiling(r) && r->status != CASE_SKIPPED;
    }
    if (count_cases(run, CASE_SKIPPED) == run->count)
        fputs("Nothing was measured: every case was skipped.\n", out);
    else if (strategies && !tried)
        fputs("No strategy was measured: every one was skipped.\n", out);
    else if (ranking_next(run, &(struct ranking){0}))
        fputs("There is no winner among the exact strategies; `countbench plot` shows what was timed.\n", out);
}

void terminal_print_run(const struct run *run, FILE *out)
{
    struct sheet sheet;
    size_t workloads = 0;
    bool has_map = false;
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);) {
        workloads += ranking.count > 0;
        has_map |= ranking.count && text_equal(ranking.first->sweep, "counters");
    }
    bool whole = workloads <= LISTED_ROWS_MAX || !has_map;
    if (!workloads)
        print_why_not(run, out);
    else if (whole)
        print_paragraph(out, FORMAT_TEXT, "Fastest exact strategies on %s:", run_setting(run, "gpu"));
    (whole ? print_tables : print_digest)(run, out);
    struct label unsteady = clock_warning(run);
    if (*unsteady.text)
        print_wrapped(out, unsteady.text);

    size_t skipped = count_cases(run, CASE_SKIPPED), miscounted = count_cases(run, CASE_MISCOUNT);
    size_t failed = count_cases(run, CASE_FAILED);
    bool lists_skipped = skipped + failed + miscounted <= TROUBLE_ROWS_MAX;
    trouble_sheet(run, lists_skipped ? CASE_SKIPPED : CASE_FAILED, CASE_MISCOUNT, TROUBLE_ROWS_MAX, &sheet);
    sheet_finish(&sheet, out, FORMAT_TEXT);
    if (failed + miscounted > TROUBLE_ROWS_MAX)
        fprintf(out, "In all, %zu cases miscounted and %zu failed.\n", miscounted, failed);
    if (skipped && !lists_skipped)
        fprintf(out, "%zu cases do not fit and were skipped. ", skipped);
    if (!whole || !lists_skipped)
        fputs("`countbench plot` shows the rest. The run is in:\n", out);
}
