// The public header, <countbench/counter.cuh>, with weights, used as a kernel of your own would use it.
//
// Wins on keys that repeat, where events arise inside a kernel. Bound by shared memory's compare-and-swap, and by the
// global atomics of the keys that miss. Integer sums are exact. A float sum is rounded to double at each event.
#include "../families/in_kernel.cuh"
#include "../families/weighted_events.cuh"

using countbench::sum_ref;

template <class Events, class Total>
__global__ void __launch_bounds__(BLOCK_MAX, 1) tally_in_kernel(Events events, sum_ref<Total> totals)
{
    countbench::block_counter counter(totals, shared_words());
    events.for_each([&](uint32_t key, Total weight) { counter.add(key, weight); });
    counter.flush();
}

static const char *plan_tally(const count_job *job, count_plan *plan)
{
    plan->shared_bytes = sum_ref<double>(nullptr, job->counters, plan_counter(job, plan)).shared_bytes();
    return nullptr;
}

static int launch(const count_job *job, const count_plan *plan)
{
    RETURN_IF_ERROR(zero_totals(job));
    return with_weighted_events(job, [&]<class Events, class Total>(Events events, Total *totals) {
        sum_ref<Total> ref(totals, job->counters, plan->shared_bytes);
        return launch_kernel(tally_in_kernel<Events, Total>, job, *plan, events, ref);
    });
}

extern "C" const strategy strategy_weighted_block_counter = {
    .name = "block_counter",
    .family = "shared",
    .summary = "<countbench/counter.cuh>: sums or a cache of them, in the shared memory that it is given",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = checked<plan_tally, &strategy_weighted_block_counter>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ACCUMULATE | TAKES_WEIGHTS | TAKES_ONLY_WEIGHTED | TAKES_SIMULATED,
};
