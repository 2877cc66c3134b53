// The fastest weighted count that we know.
//
// dispatch/weight_choice.cuh chooses a route and its sizes, and routes/weight_*.cuh have the kernels. Integer sums are
// exact. A float sum is rounded to double at most once an event, in any order.
#include "../dispatch/weight_choice.cuh"

using namespace countbench;

static const char *plan_route(const count_job *job, count_plan *plan)
{
    if (job->route && !weight_route_fits(job, weight_route(job->route)))
        return "the route that was asked for cannot count this job";
    weight_route chosen = job->route ? weight_route(job->route) : choose_weight_route(job, true);
    with_weight_layout(job, chosen, [&](const auto &layout) { return *plan = layout.shape, 0; });
    plan->route = uint32_t(chosen);
    return unless_shape_given(job);
}

// A job whose scratch is null takes a route that needs none, which for scattered keys on many counters is slower.
static int launch(const count_job *job, const count_plan *)
{
    weight_route chosen = job->route ? weight_route(job->route) : choose_weight_route(job, job->scratch);
    return with_weight_layout(job, chosen, [&](const auto &layout) {
        return with_pairs<true>(job, [&](const auto &source) { return sum_by(job, layout, source); });
    });
}

static const char *const routes[] = {WEIGHT_ROUTE_TABLE(ROUTE_NAME) nullptr};

extern "C" const strategy strategy_weighted_auto = {
    .name = "auto",
    .family = "auto",
    .summary = "fixed point in shared memory; on many counters a cache of it, or partitioning, as the keys ask",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_route, &strategy_weighted_auto>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ANY_PAIRS,
    .routes = routes,
};
