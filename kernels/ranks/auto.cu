// The fastest ranks that we know, in any order or stable, for every type of integer key and any number of counters.
//
// dispatch/ chooses a route and its sizes, and routes/ has the kernels. Each route is exact on every input. Ranks in
// any order need no scratch; stable ones need all that the plan asks for.
#include "../dispatch/rank_choice.cuh"

using namespace countbench;

static const char *plan_route(const count_job *job, count_plan *plan)
{
    if (job->route && !route_fits(job, rank_route(job->route)))
        return "the route that was asked for cannot rank this job";
    rank_route chosen = job->route ? rank_route(job->route) : choose_rank_route(job);
    with_layout(job, chosen, [&](const auto &layout) { return *plan = layout.shape, 0; });
    plan->route = uint32_t(chosen);
    return unless_too_many_to_rank(job);
}

static int launch(const count_job *job, const count_plan *plan)
{
    if (plan->scratch_bytes && !job->scratch)
        return cudaErrorInvalidValue;
    return with_layout(job, rank_route(plan->route), [&](const auto &layout) { return rank_by(job, layout); });
}

static const char *const routes[] = {RANK_ROUTE_TABLE(ROUTE_NAME) nullptr};

extern "C" const strategy strategy_ranks_auto = {
    .name = "auto",
    .family = "auto",
    .summary = "chooses a route by the order that is asked for, and by size",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_route, &strategy_ranks_auto>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_EVERY_RANKED_JOB,
    .routes = routes,
};
