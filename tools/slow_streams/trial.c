#include "trial.h"

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/measure/sampling.h"

#include <sys/param.h>

struct trial {
    struct trial_bench *bench;
    const struct device *device;
    const struct strategy *strategy;
    const struct mixture *mixture;
    struct count_job job;
    struct count_plan plan;
    uint64_t fingerprint; /* of the keys */
};

enum status trial_open(struct trial_bench *bench, const struct target *target)
{
    TRY(workspace_open(&bench->space, target, false, 0));
    bench->fingerprinter = &fingerprinter_cpu;
#ifdef WITH_CUDA
    if (target_is_gpu(target))
        bench->fingerprinter = &fingerprinter_cuda;
#endif
    bench->sum = target->device->allocate(sizeof *bench->sum);
    return bench->sum ? STATUS_OK : FAIL(STATUS_MACHINE, NOTE_NO_FREE_MEMORY);
}

void trial_close(struct trial_bench *bench)
{
    bench->space.device->release(bench->sum);
    workspace_close(&bench->space);
}

static enum status launched(const struct trial *t, int result)
{
    return result ? FAIL(STATUS_MACHINE, "launch: %s", t->device->error_text(result)) : STATUS_OK;
}

static enum status take_sum(const struct trial *t, uint64_t *sum)
{
    TRY(t->device->copy(sum, t->bench->sum, sizeof *sum));
    return t->device->fill(t->bench->sum, 0, sizeof *sum);
}

static enum status load(struct trial *t)
{
    const struct mixture *mixture = t->mixture;
    struct workspace *space = &t->bench->space;
    const struct workload workload = {.stream = {.counters = mixture->counters, .events = mixture->events},
                                      .counter_type = mixture->counter_type,
                                      .key_type = mixture->key_type};
    const char *unfit = t->strategy->plan(&t->job, &t->plan);
    struct label obstacle = unfit ? text_f("%s", unfit) : workspace_reserve(space, &workload, t->plan.scratch_bytes);
    if (*obstacle.text)
        return FAIL(STATUS_USAGE, "%s on %u counters: %s", t->strategy->name, mixture->counters, obstacle.text);
    t->job.typed_keys = space->keys.start;
    TRY(t->device->fill(t->bench->sum, 0, sizeof *t->bench->sum));
    TRY(launched(t, t->bench->fingerprinter->store_keys(mixture, space->keys.start, t->bench->sum)));
    return take_sum(t, &t->fingerprint);
}

/* Without `time_ns`, the warm-up. */
static enum status count_once(struct trial *t, double *time_ns)
{
    TRY(workspace_place(&t->bench->space, &t->job, t->plan.scratch_bytes));
    TRY(t->device->evict_cache());
    if (time_ns)
        TRY(t->device->start_timer());
    TRY(launched(t, t->strategy->launch(&t->job, &t->plan)));
    TRY(time_ns ? t->device->stop_timer(time_ns) : t->device->wait());
    if (text_equal(t->strategy->family, "ceiling"))
        return STATUS_OK;
    uint64_t found;
    TRY(launched(t, t->bench->fingerprinter->read_totals(t->mixture, t->job.totals, t->bench->sum)));
    TRY(take_sum(t, &found));
    return found == t->fingerprint ? STATUS_OK : FAIL(STATUS_WRONG, "%s miscounted", t->strategy->name);
}

enum status trial_time(struct trial_bench *bench, const struct strategy *strategy, const struct mixture *mixture,
                       double *time_ns)
{
    struct trial t = {bench, bench->space.device, strategy, mixture,
                      .job = {
                          .events = mixture->events,
                          .counters = mixture->counters,
                          .counter_type = mixture->counter_type,
                          .device = bench->space.limits,
                          .key_type = mixture->key_type,
                          .range = {0, mixture->counters},
                      }};
    struct sampling sampling;
    struct outcome outcome;
    TRY(load(&t));
    TRY(count_once(&t, NULL));
    for (sampling_start(&sampling, false); sampling_wants_more(&sampling); sampling_add(&sampling, *time_ns))
        TRY(count_once(&t, time_ns));
    sampling_finish(&sampling, &outcome);
    *time_ns = outcome.time_ns;
    return STATUS_OK;
}

enum status trial_save_keys(const struct trial_bench *bench, size_t all_bytes, const char *path)
{
    FILE *file;
    char keys[1 << 18];
    enum status status = STATUS_OK;
    TRY(file_create(path, &file));
    for (size_t first = 0; first < all_bytes && status == STATUS_OK; first += LENGTH(keys)) {
        size_t bytes = MIN(sizeof keys, all_bytes - first);
        status = bench->space.device->copy(keys, bench->space.keys.start + first, bytes);
        fwrite(keys, 1, bytes, file);
    }
    TRY(file_finish(path, file));
    return status;
}
