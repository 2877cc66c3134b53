#include "commands.h"

#include "harness/base/files.h"
#include "harness/report/report.h"

#include <stdlib.h>

enum status command_plot(const struct options *options)
{
    const char *folder = options->out ? options->out : "plots";
    struct collection runs = {0};
    enum status status = STATUS_OK;
    for (int i = 0; i < options->operand_count && status == STATUS_OK; i++)
        status = collection_add(&runs, options->operands[i]);
    if (status == STATUS_OK)
        status = report_write(&runs, folder);
    if (status == STATUS_OK)
        puts(path_join(folder, "index.html").text);
    if (status == STATUS_MACHINE) {
        char *run = text_for_shell(options->operands[0]);
        failure_set("%s. The results are kept; draw them later, on any machine, with: countbench plot %s",
                    failure_text(), run);
        free(run);
    }
    collection_free(&runs);
    return status;
}
