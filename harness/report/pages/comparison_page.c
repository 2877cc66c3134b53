#include "comparison_page.h"

#include "harness/report/verdicts/comparison_text.h"
#include "page.h"

static enum status draw_pairing(struct page *page, const struct comparison *comparison, const struct pairing *pairing)
{
    struct figure figure;
    size_t position = (size_t)(pairing - comparison->pairings);
    TRY(figure_start(&figure, page->folder.text, position ? text_f("changes-%zu", position + 1).text : "changes"));
    for (const struct judged_case *c = pairing->cases; c < pairing->cases + pairing->count; c++) {
        if (!c->gates || !c->timed)
            continue;
        struct change change = c->change;
        if (!change_has_interval(&change))
            change.low = change.high = change.percent;
        fprintf(figure.data, "%g %g %g %g %d\n", case_old_ns(c) / 1000, change.percent, change.low, change.high,
                c->verdict == VERDICT_SAME        ? 0
                : c->verdict == VERDICT_UNDECIDED ? 1
                : c->verdict == VERDICT_FASTER    ? 2
                                                  : 3);
    }
    struct label title = text_f("Change in time from driver %s to %s", run_setting(pairing->before, "driver_version"),
                                run_setting(pairing->after, "driver_version"));
    struct label caption = text_f("%s on %s", run_setting(pairing->after, "gpu"), run_setting(pairing->after, "host"));
    return page_figure(
        page, &figure, "changes",
        (const char *const[]){title.text, caption.text, text_f("%f", comparison->threshold_percent).text, NULL});
}

static enum status comparison_draw(const struct comparison *comparison, const char *folder)
{
    struct page page;
    enum status status = STATUS_OK;
    TRY(page_start(&page, folder, text_f("Comparison: %s", status_word(comparison->status)).text));
    comparison_print(comparison, page.out, FORMAT_HTML);
    print_paragraph(page.out, FORMAT_HTML,
                    "Each point is an exact case with its interval. A case fails if all of that lies above the band.");
    for (size_t i = 0; i < comparison->count && status == STATUS_OK; i++)
        if (pairing_judged(&comparison->pairings[i]))
            status = draw_pairing(&page, comparison, &comparison->pairings[i]);
    return page_finish(&page, status);
}

enum status comparison_report(const struct comparison *comparison, enum format format, const char *folder)
{
    comparison_print(comparison, stdout, format);
    /* A picture that cannot be drawn must not change a verdict. */
    if (folder && comparison_draw(comparison, folder) == STATUS_OK)
        fprintf(stderr, "Open %s\n", path_join(folder, "index.html").text);
    else if (folder)
        fprintf(stderr, "countbench: no plot: %s\n", failure_text());
    return comparison_exit_status(comparison);
}
