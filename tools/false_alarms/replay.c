#include "replay.h"

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/measure/stopping.h"
#include "harness/results/columns.h"
#include "harness/results/index.h"

#include <math.h>
#include <stdlib.h>

/* What a process costs on an H100, beside the time of its samples: starting it, loading a case and checking its totals,
 * and the host's part of a sample. They are fitted to the lengths of real default runs. */
#define PROCESS_NS 0.35e9
#define CASE_NS 4e6
#define SAMPLE_NS 0.07e6

struct replay {
    const struct pool *pool;
    const struct run *baseline;
    struct run *run; /* its records are the pool's cases, in order */
    uint64_t *random;
    double *means;
    struct moments *log_times;
    struct noise *noise;
    unsigned processes;
    double clock_ns;
    bool confirming;
};

static void add_draw(struct replay *replay, size_t position, const struct draw *draw)
{
    struct record *record = &replay->run->records[position];
    struct measurement row = {.process = replay->processes,
                              .note = "",
                              .time_ns = exp(replay->means[position] + draw->residual),
                              .samples = draw->samples,
                              .spread = draw->spread,
                              .resolution_ns = replay->pool->cases[position].record->noise.resolution_ns};
    record_add_row(record, &row);
    replay->log_times[position] = record->log_times;
    replay->noise[position] = record->noise;
    replay->clock_ns += CASE_NS + row.samples * (row.time_ns + SAMPLE_NS);
}

/* A process that measures everything is a whole real one, so that what moves its cases together is kept. */
static enum status measure(void *context, const bool *chosen, unsigned processes)
{
    struct replay *replay = context;
    while (processes--) {
        size_t pass = random_next(replay->random) % replay->pool->passes;
        replay->processes++;
        replay->clock_ns += PROCESS_NS;
        for (size_t i = 0; i < replay->pool->count; i++) {
            const struct pooled_case *c = &replay->pool->cases[i];
            if (!chosen || chosen[i])
                add_draw(replay, i, &c->draws[chosen ? random_next(replay->random) % c->count : c->in_pass[pass]]);
        }
    }
    if (replay->confirming)
        run_summarise(replay->run);
    return STATUS_OK;
}

static double now_ns(void *context)
{
    return ((const struct replay *)context)->clock_ns;
}

static bool spoilt(void *context)
{
    (void)context;
    return false;
}

static enum status mark_open(void *context, bool *open)
{
    struct replay *replay = context;
    bool *wanted = comparison_open_cases(replay->baseline, replay->run, THRESHOLD_PERCENT_DEFAULT);
    memcpy(open, wanted, replay->run->count);
    free(wanted);
    return STATUS_OK;
}

static void start_run(const struct pool *pool, struct replay_request request, struct run *run, double *means)
{
    *run = (struct run){0}; /* its records borrow the pool's text */
    environment_set(&run->environment, "gpu", run_setting(pool->runs[0], "gpu"));
    environment_set(&run->environment, "gpu_uuid", text_f("GPU-%zu", request.gpu).text);
    for (size_t i = 0; i < pool->count; i++) {
        const struct record *r = pool->cases[i].record;
        *APPEND(run->records, run->count) = (struct record){r->folder, r->name, r->suite,     r->sweep,    r->strategy,
                                                            r->family, "",      r->exactness, r->workload, r->events};
        bool slowed = request.name ? text_equal(request.name, r->name)
                                   : !request.strategy || text_equal(request.strategy, r->strategy);
        means[i] = pool->cases[i].card_means[request.card] + (slowed ? log1p(request.slowdown) : 0);
    }
    index_rebuild(run);
}

enum status replay_status(const struct run *before, const struct run *after)
{
    struct comparison comparison = comparison_of(before, after, THRESHOLD_PERCENT_DEFAULT);
    enum status status = comparison.status;
    comparison_free(&comparison);
    return status;
}

enum status replay_run(const struct pool *pool, struct replay_request request, uint64_t *random, struct run *run)
{
    size_t count = pool->count;
    struct replay replay = {
        pool,
        request.baseline,
        run,
        random,
        memory_zeroed(count, sizeof(double)),
        memory_zeroed(count, sizeof(struct moments)),
        memory_zeroed(count, sizeof(struct noise)),
    };
    bool *gates = memset(memory_zeroed(count, sizeof *gates), true, count);
    struct series series = {count, gates, pool->kin, replay.log_times, replay.noise, &replay, measure, now_ns, spoilt};
    start_run(pool, request, run, replay.means);
    stopping_settle(&series);
    run_summarise(run);
    enum status status = STATUS_OK;
    if (request.baseline) {
        status = replay_status(request.baseline, run);
        environment_set(&run->environment, CONFIRMING_KEY, text_f("%u", replay.processes + 1).text);
        replay.confirming = true;
        stopping_decide(&series, mark_open, &replay);
    }
    free(gates);
    free(replay.means);
    free(replay.log_times);
    free(replay.noise);
    return status;
}
