// shared_multipass with its passes side by side: P neighbouring blocks read the same keys at about the same time, each
// for its own range of counters, so that DRAM delivers a key once and L2 serves the other P - 1.
//
// Wins over the passes from two windows on; bound by L2's bandwidth. Exact because each key is in exactly one range,
// and nothing but speed depends on the blocks keeping pace.
#include "families/windows.cuh"

template <class Source, class Counter>
__global__ void __launch_bounds__(BLOCK_MAX)
    shared_windows(Source source, uint32_t counters, uint32_t windows, Counter *totals)
{
    uint32_t size = divide_up(counters, windows), first = blockIdx.x % windows * size;
    count_window(for_rereading(source), first, min(size, counters - first), totals, countbench::window_team(windows));
}

static const char *plan_teams(const count_job *job, count_plan *plan)
{
    if (const char *unfit = plan_windows(job, plan))
        return unfit;
    uint32_t teams = std::max(plan->blocks / window_count(job), 1u);
    plan->blocks = teams * window_count(job);
    return unless_block_wraps(job, teams);
}

static int launch(const count_job *job, const count_plan *plan)
{
    RETURN_IF_ERROR(zero_totals(job));
    return with_job_types(job, [&](auto source, auto *totals) {
        return launch_kernel(INSTANCE_OF(shared_windows)(source, totals), job, *plan, source, job->counters,
                             window_count(job), totals);
    });
}

extern "C" const strategy strategy_shared_windows = {
    .name = "shared_windows",
    .family = "shared",
    .summary = "blocks read the same keys at once, each for its own range of counters",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_teams, &strategy_shared_windows>,
    .launch = launch,
};
