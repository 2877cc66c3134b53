/* Each thread counts in a copy of its own, and the copies are summed. Exact because no word has two writers.
 * For ranks each thread counts again, on from the sum of the copies before its own, so they are stable. */
#include "team.h"

static inline void count_own(struct cpu_share share, bool gives_ranks)
{
    const struct cpu_events events = cpu_events_of(share.job);
    void *own = cpu_copy(share.job, share.thread);
    for (uint64_t i = share.first; i < share.end; i++) {
        uint32_t key = cpu_key(&events, i);
        uint64_t rank = key != KEY_MISS ? cpu_count_plain(&events, own, key, i) : CPU_NO_RANK;
        if (gives_ranks)
            cpu_set_rank(&events.job, i, rank);
    }
}

static void count(struct cpu_share share)
{
    count_own(share, false);
}

static void give_ranks(struct cpu_share share)
{
    count_own(share, true);
}

static const char *plan_copies(const struct count_job *job, struct count_plan *plan)
{
    const char *unfit = cpu_plan_team(job, plan);
    plan->scratch_bytes = plan->block * cpu_copy_bytes(job);
    return unfit;
}

static int launch(const struct count_job *job, const struct count_plan *plan)
{
    int error = cpu_run_on_copies(job, plan, count);
    return error || !job->rank_order ? error : cpu_run_team(job, plan, give_ranks);
}

const struct strategy strategy_cpu_private = {
    .name = "cpu_private",
    .family = "private",
    .summary = "CPU: a copy for each thread, then a reduction",
    .exactness = EXACT,
    .in_kernel = true,
    .plan = plan_copies,
    .launch = launch,
    .takes = CPU_TAKES | TAKES_RANKS,
};
