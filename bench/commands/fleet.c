#include "commands.h"

#include "harness/analysis/fleet.h"
#include "harness/report/pages/fleet_page.h"
#include "harness/report/verdicts/comparison_text.h"

enum status command_fleet(const struct options *options)
{
    struct collection fleet = {0};
    struct comparison comparison = {.threshold_percent = options->threshold_percent};
    enum status status = collection_add(&fleet, options->operands[0]);
    if (status == STATUS_OK)
        status = collection_keep_newest(&fleet);
    if (status == STATUS_OK) {
        fleet_judge(&comparison, &fleet);
        comparison_print(&comparison, stdout, options->format);
        /* A picture that cannot be drawn must not change a verdict. */
        if (options->out && fleet_page_write(&comparison, NULL, 0, options->out) != STATUS_OK)
            fprintf(stderr, "countbench: no page: %s\n", failure_text());
        status = comparison_exit_status(&comparison);
    }
    comparison_free(&comparison);
    collection_free(&fleet);
    return status;
}
