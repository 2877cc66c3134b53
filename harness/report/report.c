#include "report.h"

#include "charts.h"
#include "explanations.h"
#include "harness/analysis/ranking.h"
#include "harness/base/memory.h"
#include "headline.h"
#include "winners.h"

#include <stdlib.h>

static struct path page_folder(const struct run *run)
{
    char *absolute = realpath(run->folder, NULL);
    struct label name = text_slug(basename(absolute ? absolute : run->folder));
    free(absolute);
    return path_join(text_slug(run_setting(run, "gpu")).text, name.text);
}

static void write_warnings(struct page *page, const struct run *run)
{
    struct sheet sheet;
    fputs("<div class=\"warning\">", page->out);
    if (run_is_on_cpu(run))
        print_paragraph(page->out, FORMAT_HTML, "These are CPU measurements. They say nothing about any GPU.");
    if (run->incomplete)
        print_paragraph(page->out, FORMAT_HTML, "This run is incomplete: %s", run->incomplete);
    trouble_sheet(run, CASE_FAILED, CASE_MISCOUNT, &sheet);
    sheet_finish(&sheet, page->out, FORMAT_HTML);
    fputs("</div>\n", page->out);
}

static enum status write_headline_markdown(const struct page *page, const struct run *run)
{
    struct path path = path_join(page->folder.text, "headline.md");
    FILE *file;
    TRY(file_create(path.text, &file));
    headline_print(run, file, FORMAT_MARKDOWN);
    return file_finish(path.text, file);
}

static enum status write_counting(struct page *page, const struct run *run)
{
    struct sheet sheet;
    if (!ranking_next(run, &(struct ranking){0}))
        return STATUS_OK;
    page_heading(page, 2, "The fastest correct way to count");
    TRY(chart_winner_maps(page, run));
    crossovers_sheet(run, &sheet);
    if (sheet_rows(&sheet))
        page_heading(page, 3, "Where the lead changes hands");
    sheet_finish(&sheet, page->out, FORMAT_HTML);
    if (headline_exists(run)) {
        page_heading(page, 3, "Without knowing the distribution");
        headline_print(run, page->out, FORMAT_HTML);
        TRY(write_headline_markdown(page, run));
    }
    winners_sheet(run, &sheet);
    page_folded_sheet(page, "The winner of every workload", &sheet);

    page_heading(page, 2, "Every strategy");
    print_paragraph(
        page->out, FORMAT_HTML,
        "Higher is faster. The black line is the ceiling: reading the keys and counting nothing. Points are "
        "medians over fresh processes, with the range as a bar that is often too small to see. Dashed "
        "lines are not exact and never win.");
    return chart_sweeps(page, run);
}

static void write_tables(struct page *page, const struct run *run)
{
    struct sheet sheet;
    page_heading(page, 2, "Tables");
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
    page_folded_sheet(page, "Measured cases", &sheet);
    trouble_sheet(run, CASE_SKIPPED, CASE_SKIPPED, &sheet);
    page_folded_sheet(page, "Skipped cases", &sheet);

    page_heading(page, 2, "Environment");
    sheet_start(&sheet, "key|value");
    for (size_t i = 0; i < run->environment.count; i++) {
        sheet_add(&sheet, "%s", run->environment.settings[i].key);
        sheet_add(&sheet, "%s", run->environment.settings[i].value);
    }
    sheet_finish(&sheet, page->out, FORMAT_HTML);
}

static enum status write_run(const struct run *run, const char *folder)
{
    struct page page;
    TRY(page_start(&page, path_join(folder, page_folder(run).text).text,
                   text_f("Counting on %s", chart_device_caption(run).text).text));
    page_link(&page, "../../index.html", "All runs");
    write_warnings(&page, run);
    enum status status = write_counting(&page, run);
    if (status == STATUS_OK)
        status = explanations_write(&page, run);
    write_tables(&page, run);
    return page_finish(&page, status);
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

/* The rows are the main sweep of the GPU run that has the most of it. */
static void write_side_by_side(struct page *page, const struct collection *runs)
{
    const struct run **gpus = memory_zeroed(runs->count, sizeof(const struct run *)), *fullest = NULL;
    size_t count = 0;
    struct sheet sheet;
    sheet_start(&sheet, "workload");
    for (const struct run *run = runs->runs; run < runs->runs + runs->count; run++)
        if (!run_is_on_cpu(run) && ranking_next(run, &(struct ranking){0})) {
            gpus[count++] = run;
            fullest = !fullest || run->count > fullest->count ? run : fullest;
            sheet_add_heading(&sheet, chart_device_caption(run).text, true);
        }
    for (struct ranking ranking = {0}; fullest && ranking_next(fullest, &ranking);) {
        if (!text_equal(ranking.first->sweep, "counters") || ranking.first->workload.source != SOURCE_MEMORY)
            continue;
        sheet_add(&sheet, "%s", workload_caption(&ranking.first->workload, 0).text);
        for (size_t i = 0; i < count; i++)
            sheet_add(&sheet, "%s", winner_of(gpus[i], &ranking.first->workload).text);
    }
    if (sheet_rows(&sheet)) {
        page_heading(page, 2, "The GPUs side by side");
        print_paragraph(page->out, FORMAT_HTML,
                        "The fastest exact strategy (the simplest, in a tie) and its G events/s.");
    }
    sheet_finish(&sheet, page->out, FORMAT_HTML);
    free(gpus);
}

enum status report_write(const struct collection *runs, const char *folder)
{
    struct page page;
    for (size_t i = 0; i < runs->count; i++)
        TRY(write_run(&runs->runs[i], folder));
    TRY(page_start(&page, folder, "countbench"));
    page_heading(&page, 2, "Reports");
    for (const struct run *run = runs->runs; run < runs->runs + runs->count; run++)
        page_link(&page, path_join(page_folder(run).text, "index.html").text,
                  text_f("%s, %s", chart_device_caption(run).text, run_setting(run, "started")).text);
    write_side_by_side(&page, runs);
    return page_finish(&page, STATUS_OK);
}
