/* Stands in for kernels/registry.c in countbench-faulty: strategies that claim to be exact, and go wrong. */
#include "kernels/registry.h"
#include "kernels/cpu/team.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

extern const struct strategy strategy_cpu_ceiling, strategy_cpu_atomic;

typedef const struct count_job *job_t;
typedef const struct count_plan *plan_t;

static int count_with_events(job_t job, plan_t plan, uint64_t events)
{
    struct count_job other = *job;
    other.events = events;
    return strategy_cpu_atomic.launch(&other, plan);
}

static int drops_last(job_t job, plan_t plan)
{
    return count_with_events(job, plan, job->events - (job->events > 0));
}

static int reads_past_end(job_t job, plan_t plan)
{
    return count_with_events(job, plan, job->events + 1);
}

static int wrong_once_timed(job_t job, plan_t plan)
{
    static int launches;
    return count_with_events(job, plan, job->events - (++launches == 2));
}

static int never_zeroes(job_t job, plan_t plan)
{
    (void)plan;
    const struct cpu_events events = cpu_events_of(job);
    for (uint64_t i = 0; i < job->events; i++)
        if (cpu_key(&events, i) != KEY_MISS)
            cpu_count_plain(&events, job->totals, cpu_key(&events, i), i);
    return 0;
}

static int writes_past_end(job_t job, plan_t plan)
{
    ((char *)job->totals)[totals_bytes(job)] = 0;
    return strategy_cpu_atomic.launch(job, plan);
}

static int crashes(job_t job, plan_t plan)
{
    (void)job, (void)plan;
    return raise(SIGSEGV);
}

static int hangs(job_t job, plan_t plan)
{
    (void)job, (void)plan;
    return pause();
}

static int refuses(job_t job, plan_t plan)
{
    (void)job, (void)plan;
    return EIO;
}

static const char *plan_hoard(job_t job, struct count_plan *plan)
{
    plan->scratch_bytes = 200 << 20;
    return cpu_plan_team(job, plan);
}

static const struct strategy hoards = {
    .name = "hoards", .family = "faulty", .summary = "", .plan = plan_hoard, .launch = refuses};

static const char *plan_one_counter(job_t job, struct count_plan *plan)
{
    plan->scratch_bytes = 8;
    return cpu_plan_team(job, plan);
}

static int counts(job_t job, plan_t plan)
{
    return count_with_events(job, plan, job->events);
}

static const struct strategy frugal = {
    .name = "frugal", .family = "faulty", .summary = "", .plan = plan_one_counter, .launch = counts};

static int ignores_gaps(job_t job, plan_t plan)
{
    struct count_job other = *job;
    other.dimensions[0].row_stride = job->events / job_rows(job) * job->dimensions[0].stride;
    return strategy_cpu_atomic.launch(&other, plan);
}

static int ranks_backwards(job_t job, plan_t plan)
{
    (void)plan;
    const struct cpu_events events = cpu_events_of(job);
    cpu_start_totals(job);
    for (uint64_t i = job->events; i--;) {
        uint32_t key = cpu_key(&events, i);
        cpu_set_rank(job, i, key == KEY_MISS ? CPU_NO_RANK : cpu_count_plain(&events, job->totals, key, i));
    }
    return 0;
}

static int ranks_past_end(job_t job, plan_t plan)
{
    cpu_set_rank(job, job->events, 0);
    return ranks_backwards(job, plan);
}

#define FAULTY_AT(function, taken)                                                                                     \
    &(const struct strategy)                                                                                           \
    {                                                                                                                  \
        .name = #function, .family = "faulty", .summary = "", .plan = cpu_plan_team, .launch = (function),             \
        .takes = (taken)                                                                                               \
    }
#define FAULTY(function) FAULTY_AT(function, 0)

const struct probe_set *const registry_probes[] = {NULL};
const struct strategy *const registry_gpu[] = {NULL}, *const registry_jit[] = {NULL},
                             *const registry_weighted[] = {NULL}, *const registry_rows[] = {NULL},
                             *const registry_ranks[] = {NULL};
const struct strategy *const registry_cpu[] = {&strategy_cpu_ceiling,
                                               &strategy_cpu_atomic,
                                               FAULTY(drops_last),
                                               FAULTY(reads_past_end),
                                               FAULTY(wrong_once_timed),
                                               FAULTY(never_zeroes),
                                               FAULTY(writes_past_end),
                                               FAULTY(crashes),
                                               FAULTY(hangs),
                                               FAULTY(refuses),
                                               FAULTY_AT(ignores_gaps, TAKES_ROWS | TAKES_DIMENSIONS | TAKES_KEY_TYPES),
                                               FAULTY_AT(ranks_backwards, TAKES_RANKS | TAKES_ONLY_RANKED),
                                               FAULTY_AT(ranks_past_end, TAKES_RANKS | TAKES_ONLY_RANKED),
                                               &hoards,
                                               &frugal,
                                               NULL};
