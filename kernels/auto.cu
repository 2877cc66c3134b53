// The fastest exact count that we know, from the keys, their number and the number of counters alone.
//
// dispatch/ chooses a route and its sizes, and routes/ has the kernels. Each route is exact on every input.
#include "dispatch/choice.cuh"
#include "dispatch/decoded_choice.cuh"

using namespace countbench;

static const char *plan_route(const count_job *given, count_plan *plan)
{
    const count_job job = simplest_form(given);
    auto note = [&](route chosen, const auto &layout) {
        return *plan = layout.shape, plan->route = uint32_t(chosen), 0;
    };
    if (takes_decoding_route(&job) ? with_decoding_layout(&job, true, note) : with_plain_layout(&job, true, note))
        return "the route that was asked for cannot count this job";
    return unless_shape_given(&job);
}

// A job whose scratch is null takes a route that needs none, which for many keys on many counters is much slower.
static int launch(const count_job *given, const count_plan *)
{
    const count_job same = simplest_form(given), *job = &same;
    if (takes_decoding_route(job))
        return with_decoding_layout(
            job, job->scratch, [&](route chosen, const auto &layout) { return decode_and_count(job, chosen, layout); });
    return with_plain_layout(job, job->scratch, [&](route, const auto &layout) {
        return with_source(job, [&](auto source) -> int {
            if constexpr (requires { count_by(job, layout, source); })
                return count_by(job, layout, source);
            else
                return cudaErrorNotSupported;
        });
    });
}

static const char *const routes[] = {ROUTE_TABLE(ROUTE_NAME) nullptr};

extern "C" const strategy strategy_auto = {
    .name = "auto",
    .family = "auto",
    .summary = "chooses a route by size, and on many counters by the keys as it sees them",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_route, &strategy_auto>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_KEY_TYPES | TAKES_ACCUMULATE | TAKES_ANY_VALUES | TAKES_DIMENSIONS,
    .routes = routes,
};
