#include "front_page.h"

#include "charts.h"
#include "harness/report/verdicts/opening.h"
#include "run_tables.h"
#include "topics.h"

/* With fewer cards of a model, a verdict on them is left to the fleet's page: they are often ours and the user's. */
enum { FLEET_CARDS_MIN = 3 };

static struct path page_file(const struct run_page *own, const char *file)
{
    return path_join(own->folder.text, file);
}

/* A run of the history comes before a stranger, then one that has a picture, then the newer. */
static bool is_better_shown(const struct run_page *a, const struct run_page *b)
{
    int order = a->in_history - b->in_history;
    order = order ? order : !*b->lead.file.text - !*a->lead.file.text;
    return (order ? order : strcmp(run_setting(a->run, "started"), run_setting(b->run, "started"))) >= 0;
}

static const struct run_page *choose_shown(const struct run_page *first, const struct run_page *end)
{
    const struct run_page *shown = first;
    for (const struct run_page *own = first; own < end; own++)
        if (runs_agree(own->run, first->run, "gpu") && is_better_shown(own, shown))
            shown = own;
    return shown;
}

static void start_verdict(struct page *page, enum status status)
{
    page_box(page, status == STATUS_OK ? "good" : status == STATUS_WRONG ? "bad" : "doubt");
}

/* The era in which the history holds this run's driver against another: on its own card, if it does so there. */
static const struct era *driver_era(const struct history *history, const struct run *run)
{
    const struct era *found = NULL;
    for (const struct timeline *t = history->timelines; t < history->timelines + history->count; t++)
        for (const struct era *era = t->eras; era < t->eras + t->era_count; era++)
            if (runs_agree(&era->run, run, "gpu") && runs_agree(&era->run, run, "driver_version") && era->previous &&
                era->differences & OTHER_DRIVER && (!found || runs_agree(&era->run, run, "gpu_uuid")))
                found = era;
    return found;
}

static void write_driver_verdict(struct page *page, const struct history *history, const struct run *run)
{
    const struct era *era = driver_era(history, run);
    if (!era)
        return;
    struct label others = differences_text(era->differences & ~OTHER_DRIVER);
    start_verdict(page, era->steps.status);
    print_verdict(page->out, FORMAT_HTML, &era->steps, era->steps.pairings);
    print_paragraph(page->out, FORMAT_HTML, "That is driver %s against %s.%s", run_setting(run, "driver_version"),
                    era_setting(era->previous, "driver_version"),
                    *others.text ? text_f(" The %s changed too.", others.text).text : "");
    page_link(page, HISTORY_FOLDER "/index.html", "The history of drivers");
    page_box_end(page);
}

static void write_fleet_verdict(struct page *page, const struct comparison *fleet, const struct run *run)
{
    size_t cards = 0, failed = 0, unjudged = 0;
    const struct pairing *worst = NULL;
    for (const struct pairing **card = fleet->ranked; card < fleet->ranked + fleet->count; card++)
        if (runs_agree((*card)->after, run, "gpu")) {
            worst = cards++ ? worst : *card;
            failed += (*card)->status == STATUS_WRONG;
            unjudged += (*card)->status == STATUS_UNJUDGED;
        }
    if (cards < FLEET_CARDS_MIN)
        return;
    start_verdict(page, worst->status);
    if (worst->status != STATUS_OK)
        print_verdict(page->out, FORMAT_HTML, fleet, worst);
    print_paragraph(page->out, FORMAT_HTML, "Of %zu cards, %zu PASS%s%s.", cards, cards - failed - unjudged,
                    failed ? text_f(", %zu FAIL", failed).text : "",
                    unjudged ? text_f(", %zu cannot be judged", unjudged).text : "");
    page_link(page, FLEET_FOLDER "/index.html", "The cards side by side");
    page_box_end(page);
}

static void write_in_kernel(struct page *page, const struct run_page *shown)
{
    struct label sentence = topic_sentence(topics, shown->run, true);
    page_heading(page, 3, topics->heading);
    page_box(page, "beside");
    if (!text_equal(shown->in_kernel.file.text, shown->lead.file.text))
        page_picture(page, page_file(shown, shown->in_kernel.file.text).text, shown->in_kernel.title.text);
    page_box(page, "");
    print_paragraph(page->out, FORMAT_HTML,
                    "auto needs stored keys. If your own kernel makes the events, count them where they arise.");
    print_paragraph(page->out, FORMAT_HTML, "%s", topics->how_to_read);
    if (*sentence.text)
        print_paragraph(page->out, FORMAT_HTML, "Over all the launches and weights that were timed, %s.",
                        sentence.text);
    print_paragraph(page->out, FORMAT_HTML, "To measure your own case, run: countbench advise --in-kernel");
    page_box_end(page);
    page_box_end(page);
}

static void write_gpu(struct page *page, const struct run_page *shown, const struct history *history,
                      const struct comparison *fleet)
{
    const struct run *run = shown->run;
    page_heading(page, 2, run_setting(run, "gpu"));
    page_box(page, "beside");
    if (*shown->lead.file.text)
        page_picture(page, page_file(shown, shown->lead.file.text).text, shown->lead.title.text);
    page_box(page, "");
    run_page_warn(page, run);
    write_driver_verdict(page, history, run);
    if (fleet)
        write_fleet_verdict(page, fleet, run);
    run_page_explain_ceiling(page, run);
    run_page_what_to_use(page, run);
    page_link(
        page, page_file(shown, "index.html").text,
        text_f("The whole run: %s, %s", run_setting(run, "host"), text_cut(run_setting(run, "started"), 10).text).text);
    page_box_end(page);
    page_box_end(page);
    if (*shown->in_kernel.file.text)
        write_in_kernel(page, shown);
}

static void write_runs(struct page *page, const struct run_page *pages, size_t count)
{
    struct sheet sheet;
    page_heading(page, 2, "All runs");
    sheet_start(&sheet, "run|host|started|cases");
    for (const struct run_page *own = pages; own < pages + count; own++) {
        size_t miscounted = count_cases(own->run, CASE_MISCOUNT);
        sheet_add(&sheet, "%s", chart_device_caption(own->run).text);
        sheet_link(&sheet, page_file(own, "index.html").text);
        sheet_add(&sheet, "%s", run_setting(own->run, "host"));
        sheet_add(&sheet, "%s", text_cut(run_setting(own->run, "started"), 10).text);
        sheet_add(&sheet, "%zu%s%s", own->run->count, own->run->incomplete ? ", incomplete" : "",
                  miscounted ? text_f(", %zu MISCOUNTED", miscounted).text : "");
    }
    sheet_finish(&sheet, page->out, FORMAT_HTML);
}

enum status front_page_write(const struct run_page *pages, size_t count, const struct history *history,
                             const struct comparison *fleet, const char *folder)
{
    struct page page;
    TRY(page_start(&page, folder, "The fastest correct way to count"));
    for (const struct run_page *own = pages; own < pages + count; own++) {
        const struct run_page *first = pages;
        while (!runs_agree(first->run, own->run, "gpu"))
            first++;
        if (first == own)
            write_gpu(&page, choose_shown(first, pages + count), history, fleet);
    }
    write_runs(&page, pages, count);
    page_refer(&page, HISTORY_FOLDER "/index.html", "History");
    if (fleet)
        page_refer(&page, FLEET_FOLDER "/index.html", "Side by side");
    return page_finish(&page, STATUS_OK);
}
