#include "commands.h"

#include "harness/report/pages/comparison_page.h"
#include "harness/report/verdicts/across_models.h"

static enum status keep_newest(struct collection sides[2], const struct filter *filter)
{
    TRY(collection_keep_newest(&sides[0]));
    TRY(collection_keep_newest(&sides[1]));
    enum status status = filter_check(filter, sides, 2);
    return status == STATUS_OK ? status : FAIL(status, "in the newest run of each GPU, %s", failure_text());
}

static enum status give_ratios(const struct options *options, const struct collection sides[2])
{
    for (int side = 0; side < 2; side++)
        if (sides[side].count > 1)
            return FAIL(STATUS_USAGE, "--across-models takes two runs, and %s holds those of %zu GPUs",
                        options->operands[side], sides[side].count);
    return across_models_print(sides[0].runs, sides[1].runs, stdout, options->format);
}

static enum status compare(const struct options *options, struct collection sides[2], struct comparison *comparison)
{
    if (options->across_models && (options->format == FORMAT_JUNIT || options->out))
        return FAIL(STATUS_USAGE, "--across-models gives no verdict, so it does not go with --format junit or --out");
    for (int side = 0; side < 2; side++)
        TRY(collection_add(&sides[side], options->operands[side]));
    bool named_a_run = folder_is_run(options->operands[0]) || folder_is_run(options->operands[1]);
    bool two_runs = named_a_run && sides[0].count == 1 && sides[1].count == 1;
    struct filter filter = options_filter(options);
    TRY(filter_apply(&filter, sides, 2));
    if (!two_runs)
        TRY(keep_newest(sides, &filter));
    if (options->across_models)
        return give_ratios(options, sides);
    if (two_runs)
        comparison_add(comparison, sides[0].runs, sides[1].runs);
    else
        comparison_add_by_gpu(comparison, &sides[0], &sides[1]);
    comparison_judge(comparison);
    return comparison_report(comparison, options->format, options->out);
}

enum status command_compare(const struct options *options)
{
    struct collection sides[2] = {0};
    struct comparison comparison = {.threshold_percent = options->threshold_percent};
    enum status status = compare(options, sides, &comparison);
    comparison_free(&comparison);
    collection_free(&sides[0]);
    collection_free(&sides[1]);
    return status;
}
