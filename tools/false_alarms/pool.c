#include "pool.h"

#include "harness/analysis/comparison.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/measure/stopping.h"
#include "harness/results/columns.h"

#include <math.h>
#include <stdlib.h>

static double card_mean(const struct pool *pool, size_t position, size_t run)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < pool->run_count; i++)
        if (runs_agree(pool->runs[i], pool->runs[run], "gpu_uuid")) {
            const struct moments *times = &run_find(pool->runs[i], pool->cases[position].record->name)->log_times;
            sum += times->count * times->mean;
            count += times->count;
        }
    return sum / count;
}

static bool is_in_every_run(const struct pool *pool, const char *name)
{
    for (size_t i = 0; i < pool->run_count; i++) {
        const struct record *record = run_find(pool->runs[i], name);
        if (!record || record->status != CASE_OK || record->timed_count < STOPPING_PROCESSES)
            return false;
    }
    return true;
}

static bool are_kin(const struct record *a, const struct record *b)
{
    return text_equal(a->strategy, b->strategy) && text_equal(a->sweep, b->sweep);
}

struct reading {
    struct pool *pool;
    size_t run;
    struct pooled_case **by_record; /* of the first run; NULL for a case that is not pooled */
};

/* A record keeps no process's own spread, so the rows are read again. */
static enum status on_row(struct table *table, void *context)
{
    const struct reading *reading = context;
    const struct run *first = reading->pool->runs[0];
    struct measurement row = {0};
    TRY(columns_read(table, PART_PROCESS, &row));
    const struct record *record = run_find(first, row.name);
    struct pooled_case *c = record ? reading->by_record[record - first->records] : NULL;
    if (!c)
        return STATUS_OK;
    TRY(columns_read(table, PART_TIME, &row));
    if (row.process >= 1 && row.process <= STOPPING_PROCESSES)
        c->in_pass[reading->run * STOPPING_PROCESSES + (size_t)row.process - 1] = c->count;
    double mean = c->card_means[reading->run];
    *APPEND(c->draws, c->count) = (struct draw){log(row.time_ns) - mean, row.spread, row.samples};
    return STATUS_OK;
}

enum status pool_make(struct pool *pool, const struct collection *runs, const char *gpu)
{
    *pool = (struct pool){0};
    for (const struct run *run = runs->runs; run < runs->runs + runs->count; run++)
        if (!run->incomplete && text_equal(run_setting(run, "gpu"), gpu))
            *APPEND(pool->runs, pool->run_count) = run;
    if (!pool->run_count)
        return FAIL(STATUS_USAGE, "there is no complete run of the %s", gpu);
    const struct run *first = pool->runs[0];
    struct reading reading = {pool, 0, memory_zeroed(first->count, sizeof *reading.by_record)};
    pool->passes = pool->run_count * STOPPING_PROCESSES;
    pool->cases = memory_zeroed(first->count, sizeof *pool->cases);
    for (size_t i = 0; i < first->count; i++)
        if (record_gates(&first->records[i]) && is_in_every_run(pool, first->records[i].name)) {
            reading.by_record[i] = &pool->cases[pool->count++];
            *reading.by_record[i] =
                (struct pooled_case){&first->records[i], .in_pass = memory_zeroed(pool->passes, sizeof(size_t)),
                                     .card_means = memory_zeroed(pool->run_count, sizeof(double))};
            for (size_t run = 0; run < pool->run_count; run++)
                reading.by_record[i]->card_means[run] = card_mean(pool, pool->count - 1, run);
        }
    pool->kin = memory_zeroed(pool->count, sizeof *pool->kin);
    for (size_t i = 0; i < pool->count; i++)
        while (!are_kin(pool->cases[pool->kin[i]].record, pool->cases[i].record))
            pool->kin[i]++;
    enum status status = pool->count ? STATUS_OK
                                     : FAIL(STATUS_USAGE, "the runs of the %s share no case that had %d processes", gpu,
                                            STOPPING_PROCESSES);
    for (; status == STATUS_OK && reading.run < pool->run_count; reading.run++)
        status =
            columns_read_file(path_join(pool->runs[reading.run]->folder, MEASUREMENTS_FILE).text, on_row, &reading);
    free(reading.by_record);
    return status;
}

void pool_free(struct pool *pool)
{
    for (size_t i = 0; i < pool->count; i++) {
        free(pool->cases[i].draws);
        free(pool->cases[i].in_pass);
        free(pool->cases[i].card_means);
    }
    free(pool->cases);
    free(pool->kin);
    free(pool->runs);
}
