#include "run_page.h"

#include "charts.h"
#include "harness/analysis/along.h"
#include "harness/report/advice/clock_warning.h"
#include "harness/report/advice/what_to_use.h"
#include "headline.h"
#include "probe_tables.h"
#include "run_tables.h"
#include "topics.h"

#include <sys/stat.h>

const struct run_page *run_page_find(const struct run_page *pages, size_t count, const struct run *run)
{
    struct stat wanted, found;
    if (stat(run->folder, &wanted) != 0)
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (stat(pages[i].run->folder, &found) == 0 && found.st_dev == wanted.st_dev && found.st_ino == wanted.st_ino)
            return &pages[i];
    return NULL;
}

void run_page_warn(struct page *page, const struct run *run)
{
    struct sheet sheet;
    size_t miscounted = count_cases(run, CASE_MISCOUNT), failed = count_cases(run, CASE_FAILED);
    struct label unsteady = clock_warning(run);
    if (!run_is_on_cpu(run) && !*unsteady.text && !run->incomplete && !miscounted && !failed)
        return;
    page_box(page, run->incomplete || miscounted || failed ? "bad" : "doubt");
    if (run_is_on_cpu(run))
        print_paragraph(page->out, FORMAT_HTML, "These are CPU measurements. They say nothing about any GPU.");
    if (*unsteady.text)
        print_paragraph(page->out, FORMAT_HTML, "%s", unsteady.text);
    if (run->incomplete)
        print_paragraph(page->out, FORMAT_HTML, "This run is incomplete: %s", run->incomplete);
    trouble_sheet(run, CASE_FAILED, CASE_MISCOUNT, SIZE_MAX, &sheet);
    page_folded_sheet(page, miscounted ? "Cases that MISCOUNTED or failed" : "Cases that failed", &sheet);
    page_box_end(page);
}

void run_page_what_to_use(struct page *page, const struct run *run)
{
    struct grid grid = grid_main(run);
    struct sentences said = what_to_use(&grid);
    for (size_t i = 0; i < said.count; i++)
        print_paragraph(page->out, FORMAT_HTML, "%s", said.texts[i]);
    for (const struct topic *topic = topics; topic->sweep && !grid.count; topic++)
        if (*topic_sentence(topic, run, true).text)
            print_paragraph(page->out, FORMAT_HTML, "%s: %s.", topic->heading, topic_sentence(topic, run, true).text);
    grid_free(&grid);
}

static void write_aside(struct page *page, const char *text)
{
    page_box(page, "aside");
    print_paragraph(page->out, FORMAT_HTML, "%s", text);
    page_box_end(page);
}

void run_page_explain_ceiling(struct page *page, const struct run *run)
{
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);)
        if (ranking.ceiling) {
            write_aside(page, "The ceiling is the speed of only reading the keys, or of only making them, and counting "
                              "nothing. It is the most that a count can hope for.");
            return;
        }
}

static enum status write_winners(struct page *page, struct run_page *own, const struct grid *grid)
{
    page_heading(page, 2, "What to use");
    page_box(page, "beside");
    page_box(page, "");
    TRY(chart_winner_map(page, own->run, grid));
    write_aside(page, "A star marks a tie, of which the simplest strategy is shown.");
    page_box_end(page);
    page_box(page, "");
    run_page_what_to_use(page, own->run);
    TRY(chart_contention(page, own->run, grid));
    own->lead = page->last;
    page_box_end(page);
    page_box_end(page);
    return STATUS_OK;
}

static enum status write_sweep(struct page *page, const struct run *run, const struct record *first)
{
    enum axis axis = along_sweep(run, first);
    page_heading(page, 3, text_f("Sweep: %s", first->sweep).text);
    print_paragraph(page->out, FORMAT_HTML, "%s",
                    axis == AXIS_NONE ? "The longest bar among the exact strategies wins."
                                      : axis_table[axis].how_to_read);
    return chart_sweep(page, run, first->sweep, false);
}

static enum status write_sweeps(struct page *page, const struct run *run, bool folded)
{
    const char *written = NULL;
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);) {
        if (topic_covers(ranking.first->sweep) || (written && text_equal(written, ranking.first->sweep)))
            continue;
        if (!written) {
            page_section(page, "Every strategy", folded);
            write_aside(page, "Higher is faster. Points are medians over fresh processes, with the range as a bar that "
                              "is often too small to see. Dashed lines are not exact and never win.");
        }
        written = ranking.first->sweep;
        TRY(write_sweep(page, run, ranking.first));
    }
    if (written && folded)
        page_fold_end(page);
    return STATUS_OK;
}

static enum status write_losses(struct page *page, const struct run *run)
{
    const struct record *r = run->records, *end = r + run->count;
    while (r < end && !(r->exactness == RACY && record_timed(r) && text_listed("counters,threads", r->sweep) &&
                        along_sweep(run, r) != AXIS_NONE))
        r++;
    if (r == end)
        return STATUS_OK;
    page_fold(page, "Events lost");
    write_aside(page, "The share of the events missing from the totals. A line at 0 was lucky, not safe.");
    TRY(chart_sweep(page, run, "counters", true));
    TRY(chart_sweep(page, run, "threads", true));
    page_fold_end(page);
    return STATUS_OK;
}

/* The maps of the sweep `counters` but for the main one, such as that for keys made in registers. */
static enum status draw_other_maps(struct page *page, const struct run *run, const struct grid *main_grid)
{
    enum status status = STATUS_OK;
    for (struct ranking ranking = {0}; status == STATUS_OK && ranking_next(run, &ranking);) {
        if (!ranking.count || !text_equal(ranking.first->sweep, "counters") ||
            (main_grid->count && ranking.first == main_grid->cells->first))
            continue;
        struct grid grid = grid_around(run, ranking.first);
        if (grid.cells->first == ranking.first)
            status = chart_winner_map(page, run, &grid);
        grid_free(&grid);
    }
    return status;
}

static enum status write_every_winner(struct page *page, const struct run *run, const struct grid *main_grid)
{
    struct sheet sheet;
    if (!ranking_next(run, &(struct ranking){0}))
        return STATUS_OK;
    page_fold(page, "Every winner");
    TRY(draw_other_maps(page, run, main_grid));
    crossovers_sheet(run, &sheet);
    if (sheet_rows(&sheet))
        page_heading(page, 3, "Where the lead changes hands");
    sheet_finish(&sheet, page->out, FORMAT_HTML);
    page_heading(page, 3, "The winner of every workload");
    winners_sheet(run, &sheet);
    sheet_finish(&sheet, page->out, FORMAT_HTML);
    page_fold_end(page);
    return STATUS_OK;
}

static enum status write_counting(struct page *page, struct run_page *own, const struct grid *grid)
{
    if (grid->count)
        TRY(write_winners(page, own, grid));
    TRY(headline_write(page, own->run));
    TRY(topics_write(own->run, page, &own->in_kernel));
    TRY(write_every_winner(page, own->run, grid));
    TRY(write_sweeps(page, own->run, *page->first.file.text));
    if (!grid->count)
        own->lead = page->first;
    return write_losses(page, own->run);
}

static void write_tables(struct page *page, const struct run *run)
{
    struct sheet sheet;
    page_fold(page, "Every case");
    trouble_sheet(run, CASE_SKIPPED, CASE_SKIPPED, SIZE_MAX, &sheet);
    page_folded_sheet(page, "Skipped cases", &sheet);
    sheet_start(&sheet, "case|>time|>G events/s|>range|>scratch|note");
    for (const struct record *r = run->records; r < run->records + run->count; r++) {
        if (!record_timed(r))
            continue;
        sheet_add(&sheet, "%s", r->name);
        sheet_add(&sheet, "%s", text_duration(r->time_ns).text);
        sheet_add(&sheet, "%s", text_figure(record_rate(r)).text);
        sheet_add(&sheet, "%.1f%%", 100 * (r->slowest_ns - r->fastest_ns) / r->time_ns);
        sheet_add(&sheet, "%s", text_bytes(r->scratch_bytes).text);
        sheet_add(&sheet, "%s", r->note);
    }
    sheet_finish(&sheet, page->out, FORMAT_HTML);
    page_fold_end(page);

    page_fold(page, "Environment");
    sheet_start(&sheet, "key|value");
    for (size_t i = 0; i < run->environment.count; i++) {
        sheet_add(&sheet, "%s", run->environment.settings[i].key);
        sheet_add(&sheet, "%s", run->environment.settings[i].value);
    }
    sheet_finish(&sheet, page->out, FORMAT_HTML);
    page_fold_end(page);
}

enum status run_page_write(struct run_page *own, const char *report_folder)
{
    struct page page;
    TRY(page_start(&page, path_join(report_folder, own->folder.text).text,
                   text_f("Counting on %s", chart_device_caption(own->run).text).text));
    page_refer(&page, "../../index.html", "All runs");
    run_page_warn(&page, own->run);
    run_page_explain_ceiling(&page, own->run);
    struct grid grid = grid_main(own->run);
    enum status status = write_counting(&page, own, &grid);
    if (status == STATUS_OK)
        status = probe_tables_write(&page, own->run, *page.first.file.text);
    grid_free(&grid);
    write_tables(&page, own->run);
    return page_finish(&page, status);
}
