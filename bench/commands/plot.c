#include "commands.h"

#include "harness/base/files.h"
#include "harness/report/pages/site.h"

#include <stdlib.h>

static enum status load_operands(const struct options *options, struct collection *runs)
{
    for (int i = 0; i < options->operand_count; i++)
        TRY(collection_add(runs, options->operands[i]));
    return STATUS_OK;
}

static enum status load(const struct options *options, struct site_sources *sources)
{
    TRY(load_operands(options, &sources->runs));
    TRY(load_operands(options, &sources->cards));
    if (collection_keep_newest(&sources->cards) != STATUS_OK) /* cards that cannot be told apart make no fleet */
        collection_free(&sources->cards);
    /* One damaged old run must not cost a new run its pages. */
    if (options->history && collection_add(&sources->past, options->history) != STATUS_OK) {
        fprintf(stderr, "countbench: --history is left out: %s\n", failure_text());
        collection_free(&sources->past);
    }
    return STATUS_OK;
}

enum status command_plot(const struct options *options)
{
    const char *folder = options->out ? options->out : "plots";
    struct site_sources sources = {.threshold_percent = options->threshold_percent};
    enum status status = load(options, &sources);
    if (status == STATUS_OK)
        status = site_write(&sources, folder);
    if (status == STATUS_OK)
        puts(path_join(folder, "index.html").text);
    if (status == STATUS_MACHINE) {
        char *run = text_for_shell(options->operands[0]);
        failure_set("%s. The results are kept; draw them later, on any machine, with: countbench plot %s",
                    failure_text(), run);
        free(run);
    }
    collection_free(&sources.runs);
    collection_free(&sources.past);
    collection_free(&sources.cards);
    return status;
}
