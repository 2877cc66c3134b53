#include "team.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

enum { THREADS_MAX = 1024 };

struct member {
    pthread_t thread;
    void (*count)(struct cpu_share);
    struct cpu_share share;
};

const char *cpu_plan_team(const struct count_job *job, struct count_plan *plan)
{
    const char *obstacle = job_obstacle(job);
    if (obstacle)
        return obstacle;
    plan->blocks = 1;
    plan->block = job->threads ? job->threads : job->device.sm_count;
    return plan->block > THREADS_MAX ? "the CPU runs at most 1024 threads" : NULL;
}

void cpu_start_totals(const struct count_job *job)
{
    if (!job->accumulate)
        memset(job->totals, 0, totals_bytes(job));
}

static void *member_main(void *argument)
{
    const struct member *member = argument;
    member->count(member->share);
    return NULL;
}

static int next_cpu(const cpu_set_t *allowed, int cpu)
{
    do
        cpu = (cpu + 1) % CPU_SETSIZE;
    while (!CPU_ISSET(cpu, allowed));
    return cpu;
}

int cpu_run_team(const struct count_job *job, const struct count_plan *plan, void (*count)(struct cpu_share))
{
    struct member team[THREADS_MAX];
    cpu_set_t allowed, own;
    pthread_attr_t attributes;
    sched_getaffinity(0, sizeof allowed, &allowed);
    pthread_attr_init(&attributes);

    int error = 0, cpu = sched_getcpu();
    uint32_t started = 0;
    while (started < plan->block && !error) {
        /* Left to the scheduler, short-lived threads often share one CPU and never contend. */
        cpu = next_cpu(&allowed, cpu);
        CPU_ZERO(&own);
        CPU_SET(cpu, &own);
        pthread_attr_setaffinity_np(&attributes, sizeof own, &own);
        struct member *member = &team[started];
        member->count = count;
        member->share = (struct cpu_share){job, started, job->events * started / plan->block,
                                           job->events * (started + 1) / plan->block};
        error = pthread_create(&member->thread, &attributes, member_main, member);
        started += !error;
    }
    while (started)
        pthread_join(team[--started].thread, NULL);
    pthread_attr_destroy(&attributes);
    return error;
}

#define ADD_COPY(type, name, element)                                                                                  \
    case type:                                                                                                         \
        for (uint64_t key = 0; key < totals; key++) {                                                                  \
            element before = ((element *)job->totals)[key];                                                            \
            ((element *)job->totals)[key] += ((element *)copy)[key];                                                   \
            if (ranked)                                                                                                \
                ((element *)copy)[key] = before;                                                                       \
        }                                                                                                              \
        break;

int cpu_run_on_copies(const struct count_job *job, const struct count_plan *plan, void (*count)(struct cpu_share))
{
    cpu_start_totals(job);
    memset(job->scratch, 0, plan->scratch_bytes);
    int error = cpu_run_team(job, plan, count);
    uint64_t totals = job_rows(job) * job->counters;
    bool ranked = job->rank_order;
    for (uint32_t index = 0; index * cpu_copy_bytes(job) < plan->scratch_bytes; index++) {
        void *copy = cpu_copy(job, index);
        switch (job->counter_type) {
            COUNTER_TYPE_TABLE(ADD_COPY)
        }
    }
    return error;
}
