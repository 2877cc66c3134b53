#include "every_gpu.h"

#include "harness/base/files.h"
#include "harness/device/select.h"

static enum status find_baseline(const struct collection *baselines, struct options *own)
{
    struct target target;
    TRY(target_select(own->device, &target));
    const char *uuid = device_fact_value(&target.facts, "gpu_uuid");
    const struct run *baseline = collection_find_gpu(baselines, uuid);
    if (!baseline)
        return FAIL(STATUS_UNJUDGED, "%s has no run of %s to be its baseline", own->baseline, uuid);
    own->baseline = baseline->folder;
    return STATUS_OK;
}

static enum status run_one(const struct options *options, int gpu, const struct collection *baselines,
                           enum status (*run)(const struct options *options))
{
    struct options own = *options;
    struct path changes = path_join(own.draw_changes ? own.draw_changes : "", text_f("gpu-%d", gpu).text);
    own.device = gpu;
    own.draw_changes = own.draw_changes ? changes.text : NULL;
    if (own.baseline)
        TRY(find_baseline(baselines, &own));
    return run(&own);
}

/* A wrong result matters most; then a GPU that could not be measured. */
static int severity(enum status status)
{
    return (const int[]){[STATUS_UNJUDGED] = 1, [STATUS_USAGE] = 2, [STATUS_MACHINE] = 3, [STATUS_WRONG] = 4}[status];
}

static enum status run_each(const struct options *options, int count, struct collection *baselines,
                            enum status (*run)(const struct options *options))
{
    if (options->keys.path && text_equal(options->keys.path, "-"))
        return FAIL(STATUS_USAGE, "--device all reads the keys once for each GPU, so they must be in a file");
    if (options->baseline)
        TRY(collection_add(baselines, options->baseline));
    enum status worst = STATUS_OK;
    struct label troubled = {""};
    for (int gpu = 0; gpu < count; gpu++) {
        fprintf(stderr, "GPU %d, of %d in all:\n", gpu, count);
        enum status status = run_one(options, gpu, baselines, run);
        if (status == STATUS_OK)
            continue;
        fprintf(stderr, "GPU %d: %s\n", gpu, failure_text());
        TEXT_JOIN(troubled.text, ", ", "%d", gpu);
        worst = severity(status) > severity(worst) ? status : worst;
    }
    return worst == STATUS_OK ? worst : FAIL(worst, "not every GPU passed; see GPU %s above", troubled.text);
}

enum status every_gpu_run(const struct options *options, int count, enum status (*run)(const struct options *options))
{
    struct collection baselines = {0};
    enum status status = run_each(options, count, &baselines, run);
    collection_free(&baselines);
    return status;
}
