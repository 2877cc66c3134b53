#include "commands.h"

#include "harness/report/verdicts.h"

enum status command_fleet(const struct options *options)
{
    struct collection fleet = {0};
    struct comparison comparison = {.threshold_percent = options->threshold_percent};
    enum status status = collection_add(&fleet, options->operands[0]);
    if (status == STATUS_OK)
        status = collection_keep_newest(&fleet);
    if (status == STATUS_OK) {
        comparison_add_fleet(&comparison, &fleet);
        comparison_judge(&comparison);
        verdicts_print_fleet(&comparison, stdout, options->format);
        status = verdicts_status(&comparison);
    }
    comparison_free(&comparison);
    collection_free(&fleet);
    return status;
}
