#include "trials.h"

#include "harness/analysis/fleet.h"
#include "harness/base/memory.h"
#include "harness/base/parallel.h"
#include "harness/base/random.h"
#include "harness/report/formats/sheet.h"
#include "harness/report/verdicts/words.h"
#include "replay.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

void trials_of_real_runs(const struct pool *pool)
{
    struct sheet sheet;
    sheet_start(&sheet, "real old run|new run on its card|>undecided|>overall|verdict");
    for (size_t i = 0; i < pool->run_count * pool->run_count; i++) {
        const struct run *before = pool->runs[i / pool->run_count], *after = pool->runs[i % pool->run_count];
        if (before == after || !runs_agree(before, after, "gpu_uuid"))
            continue;
        struct comparison comparison = comparison_of(before, after, THRESHOLD_PERCENT_DEFAULT);
        sheet_add(&sheet, "%s", basename(before->folder));
        sheet_add(&sheet, "%s", basename(after->folder));
        sheet_add(&sheet, "%zu", comparison.pairings->tally[VERDICT_UNDECIDED]);
        sheet_add(&sheet, "%+.2f%%", comparison.pairings->overall.change.percent);
        sheet_add(&sheet, "%s", pairing_verdict(comparison.pairings).text);
        comparison_free(&comparison);
    }
    sheet_finish(&sheet, stdout, FORMAT_MARKDOWN);
}

static const struct {
    const char *name;
    double slowdown;
    bool of_one_case;
} slowdowns[] = {{"none", 0, false},
                 {"1% on every case", 0.01, false},
                 {"5% on one case", 0.05, true},
                 {"3% on one case", 0.03, true}};

/* One trial in this many tries the slowdowns too. */
enum { SLOWED_SHARE = 4 };

struct experiment {
    const struct pool *pool;
    uint64_t seed;
    atomic_size_t statuses[LENGTH(slowdowns)][2][STATUS_MACHINE + 1]; /* of `compare`, and of `run --baseline` */
};

/* One of those that are not bound by their resolution. */
static const char *case_to_slow(const struct pool *pool, uint64_t *random)
{
    size_t *positions = NULL, count = 0;
    for (size_t i = 0; i < pool->count; i++)
        if (record_resolution_percent(pool->cases[i].record) <= THRESHOLD_PERCENT_DEFAULT)
            *APPEND(positions, count) = i;
    const char *name = pool->cases[count ? positions[random_next(random) % count] : 0].record->name;
    free(positions);
    return name;
}

static void compare_once(void *context, size_t turn)
{
    struct experiment *experiment = context;
    uint64_t random = random_mix(experiment->seed, turn);
    struct run before, after;
    struct replay_request request = {.card = random_next(&random) % experiment->pool->run_count};
    replay_run(experiment->pool, request, &random, &before);
    request.baseline = &before;
    for (size_t i = 0; i < (turn % SLOWED_SHARE ? 1 : LENGTH(slowdowns)); i++) {
        request.slowdown = slowdowns[i].slowdown;
        request.name = slowdowns[i].of_one_case ? case_to_slow(experiment->pool, &random) : NULL;
        experiment->statuses[i][0][replay_run(experiment->pool, request, &random, &after)]++;
        experiment->statuses[i][1][replay_status(&before, &after)]++;
        run_free(&after);
    }
    run_free(&before);
}

void trials_of_one_card(const struct pool *pool, size_t count, uint64_t seed)
{
    struct experiment experiment = {pool, seed};
    struct sheet sheet;
    parallel_for(count, compare_once, &experiment);
    sheet_start(&sheet, "slowdown|command|>trials|>exit 0|>exit 1|>exit 3");
    for (size_t i = 0; i < 2 * LENGTH(slowdowns); i++) {
        const atomic_size_t *exits = experiment.statuses[i / 2][i % 2];
        sheet_add(&sheet, "%s", slowdowns[i / 2].name);
        sheet_add(&sheet, "%s", i % 2 ? "run --baseline" : "compare");
        sheet_add(&sheet, "%zu", exits[STATUS_OK] + exits[STATUS_WRONG] + exits[STATUS_UNJUDGED]);
        sheet_add(&sheet, "%zu", (size_t)exits[STATUS_OK]);
        sheet_add(&sheet, "%zu", (size_t)exits[STATUS_WRONG]);
        sheet_add(&sheet, "%zu", (size_t)exits[STATUS_UNJUDGED]);
    }
    sheet_finish(&sheet, stdout, FORMAT_MARKDOWN);
}

/* Whether the first `faulty` cards fail, and all the others pass. */
static bool names_only(const struct collection *fleet, size_t faulty)
{
    struct comparison comparison = {.threshold_percent = THRESHOLD_PERCENT_DEFAULT};
    fleet_judge(&comparison, fleet);
    bool right = true;
    for (size_t i = 0; i < comparison.count; i++)
        right &= comparison.pairings[i].status == (i < faulty ? STATUS_WRONG : STATUS_OK);
    comparison_free(&comparison);
    return right;
}

struct fleet_experiment {
    const struct pool *pool;
    size_t cards;
    uint64_t seed;
    atomic_size_t rollouts_passed, healthy_passed, overall_named, strategy_named;
};

static void judge_fleet_once(void *context, size_t turn)
{
    struct fleet_experiment *e = context;
    uint64_t random = random_mix(e->seed, turn);
    struct collection before = {memory_zeroed(e->cards, sizeof(struct run)), e->cards};
    struct collection after = {memory_zeroed(e->cards, sizeof(struct run)), e->cards};
    struct replay_request request = {0};
    for (size_t gpu = e->cards; gpu--;) {
        request = (struct replay_request){.card = random_next(&random) % e->pool->run_count, .gpu = gpu};
        replay_run(e->pool, request, &random, &before.runs[gpu]);
        replay_run(e->pool, request, &random, &after.runs[gpu]);
    }
    struct comparison rollout = {.threshold_percent = THRESHOLD_PERCENT_DEFAULT};
    comparison_add_by_gpu(&rollout, &before, &after);
    comparison_judge(&rollout);
    e->rollouts_passed += rollout.status == STATUS_OK;
    comparison_free(&rollout);
    collection_free(&before);
    e->healthy_passed += names_only(&after, 0);

    request.slowdown = 0.03;
    run_free(after.runs);
    replay_run(e->pool, request, &random, after.runs);
    e->overall_named += names_only(&after, 1);

    request.slowdown = 0.25;
    request.strategy = e->pool->cases[random_next(&random) % e->pool->count].record->strategy;
    run_free(after.runs);
    replay_run(e->pool, request, &random, after.runs);
    e->strategy_named += names_only(&after, 1);
    collection_free(&after);
}

void trials_of_fleets(const struct pool *pool, size_t count, uint64_t seed)
{
    static const size_t sizes[] = {4, 6, 16, 128, 1024};
    struct sheet sheet;
    sheet_start(&sheet, ">cards|>trials|>healthy rollout passes|>healthy fleet passes|>3% overall named alone|>25% on "
                        "a strategy named alone");
    for (size_t i = 0; i < LENGTH(sizes) && sizes[i] <= count; i++) {
        struct fleet_experiment e = {.pool = pool, sizes[i], random_next(&seed)};
        size_t trials = MAX(count / SLOWED_SHARE / sizes[i], 1);
        parallel_for(trials, judge_fleet_once, &e);
        const size_t cells[] = {e.cards,          trials,          e.rollouts_passed,
                                e.healthy_passed, e.overall_named, e.strategy_named};
        for (size_t cell = 0; cell < LENGTH(cells); cell++)
            sheet_add(&sheet, "%zu", cells[cell]);
    }
    sheet_finish(&sheet, stdout, FORMAT_MARKDOWN);
}
