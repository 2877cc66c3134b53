// The public header, <countbench/counter.cuh>, used as a kernel of your own would use it. With resident blocks and more
// counters than fit in shared memory, the keys that miss its cache are logged, and counted as `auto` would afterwards.
//
// Wins wherever events arise inside a kernel. Bound by its own instructions, and without a log by the global atomics of
// the keys that miss.
#include "dispatch/log.cuh"
#include "families/in_kernel.cuh"

using namespace countbench;

template <class Source, class Ref>
__global__ void __launch_bounds__(BLOCK_MAX, 1) count_in_kernel(Source source, Ref totals)
{
    block_counter counter(totals, shared_words());
    for_each_key<1>(source, [&](uint32_t key) { counter.add(key); });
    counter.flush();
}

enum : uint32_t { WITHOUT_LOG = 1, WITH_LOG, WITH_SHORT_LOG };
static const char *const routes[] = {"no_log", "log", "short_log", nullptr};

static log_layout log_of(const count_job *job, uint32_t route)
{
    return route == WITH_LOG         ? log_for_events(job)
           : route == WITH_SHORT_LOG ? log_lay_out(job, job->events / 8 + log_writer::CHUNK)
                                     : log_layout{};
}

template <class Counter>
static logged_ref<Counter> ref_of(const count_job *job, Counter *totals, const log_layout &layout)
{
    count_plan shape = {};
    return {totals, job->counters, plan_counter(job, &shape), layout.log};
}

static const char *plan_counting(const count_job *job, count_plan *plan)
{
    plan_counter(job, plan);
    plan->route = job->route ? job->route : job->threads || job->events < 1 << 22 ? WITHOUT_LOG : WITH_LOG;
    log_layout layout = log_of(job, plan->route);
    with_totals(job, [&](auto *totals) {
        auto ref = ref_of(job, totals, layout);
        plan->shared_bytes = ref.shared_bytes();
        plan->scratch_bytes = ref.logs() ? layout.scratch_bytes : 0;
        plan->route = ref.logs() ? plan->route : WITHOUT_LOG;
        return 0;
    });
    return job->route && job->route != plan->route ? "has no use for a log" : nullptr;
}

static int launch(const count_job *job, const count_plan *plan)
{
    log_layout layout = log_of(job, plan->route);
    RETURN_IF_ERROR(zero_totals(job));
    if (layout.log.capacity)
        RETURN_IF_ERROR(log_start(layout));
    RETURN_IF_ERROR(with_any_events(job, [&]<class Source, class Counter>(Source source, Counter *totals) {
        auto count = [&]<class Ref>(Ref ref) {
            return launch_kernel(count_in_kernel<Source, Ref>, job, *plan, source, ref);
        };
        return layout.log.capacity ? count(ref_of(job, totals, layout))
                                   : count(counter_ref<Counter>(totals, job->counters, plan->shared_bytes));
    }));
    return layout.log.capacity ? log_count(layout) : cudaSuccess;
}

extern "C" const strategy strategy_block_counter = {
    .name = "block_counter",
    .family = "shared",
    .summary = "<countbench/counter.cuh>: words, narrow fields or a cache, in the shared memory that it is given",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = checked<plan_counting, &strategy_block_counter>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ACCUMULATE | TAKES_SIMULATED,
    .routes = routes,
};
