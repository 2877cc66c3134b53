#include "commands.h"

#include "harness/base/files.h"
#include "harness/report/pages/history_page.h"
#include "harness/report/verdicts/history_text.h"
#include "harness/report/verdicts/words.h"

static enum status report(const struct collection *runs, const struct options *options)
{
    size_t complete = runs->count;
    for (const struct run *run = runs->runs; run < runs->runs + runs->count; run++)
        if (run->incomplete) {
            print_paragraph(stderr, FORMAT_TEXT, "Left out as incomplete, but for any miscounts: %s", run->incomplete);
            complete--;
        }
    struct history history;
    const char *folder = options->out ? options->out : "plots/history";
    history_make(&history, runs, options->threshold_percent);
    history_print(&history, options->check, stdout, options->format);
    /* A picture that cannot be drawn must not change a verdict. */
    if (history_write_page(&history, folder) == STATUS_OK)
        fprintf(stderr, "Open %s\n", path_join(folder, "index.html").text);
    else
        fprintf(stderr, "countbench: no chart: %s\n", failure_text());

    enum status status = STATUS_OK;
    if (options->check && history.check.status != STATUS_OK)
        status = FAIL(history.check.status, "%s: %s", status_word(history.check.status),
                      comparison_reason(&history.check).text);
    else if (!complete)
        status = FAIL(STATUS_UNJUDGED, "there is no complete run in %s", options->operands[0]);
    history_free(&history);
    return status;
}

enum status command_history(const struct options *options)
{
    struct collection runs = {0};
    enum status status = collection_add(&runs, options->operands[0]);
    if (status == STATUS_OK)
        status = report(&runs, options);
    collection_free(&runs);
    return status;
}
