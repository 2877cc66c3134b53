#include "commands.h"

#include "harness/report/comparison_report.h"

static enum status pair_up(const struct options *options, struct collection sides[2], struct comparison *comparison)
{
    for (int side = 0; side < 2; side++)
        TRY(collection_add(&sides[side], options->operands[side]));
    bool named_a_run = folder_is_run(options->operands[0]) || folder_is_run(options->operands[1]);
    if (named_a_run && sides[0].count == 1 && sides[1].count == 1) {
        comparison_add(comparison, sides[0].runs, sides[1].runs);
        return STATUS_OK;
    }
    for (int side = 0; side < 2; side++)
        TRY(collection_keep_newest(&sides[side]));
    comparison_add_by_gpu(comparison, &sides[0], &sides[1]);
    return STATUS_OK;
}

enum status command_compare(const struct options *options)
{
    struct collection sides[2] = {0};
    struct comparison comparison = {.threshold_percent = options->threshold_percent};
    enum status status = pair_up(options, sides, &comparison);
    if (status == STATUS_OK) {
        comparison_judge(&comparison);
        status = comparison_report(&comparison, options->format, options->out);
    }
    comparison_free(&comparison);
    collection_free(&sides[0]);
    collection_free(&sides[1]);
    return status;
}
