// Each block adds into one copy of the totals in shared memory; shared_copies.cuh has the code.
//
// Fair on even keys and very slow on a hot one: bound by retries of the compare-and-swap. Integer sums are exact.
// A float sum is rounded to double at each event, in any order.
#include "shared_copies.cuh"

static const char *plan_one_copy(const count_job *job, count_plan *plan)
{
    return plan_copies(job, plan, 1);
}

static const short_stream short_streams[] = {
    {ON_UNSORTED, 1, 1 << 22}, {ON_HOT | ON_SORTED, COUNTERS_MAX, 1 << 22}, {ON_ZIPF, COUNTERS_MAX, 1 << 24}, {}};

extern "C" const strategy strategy_weighted_shared_atomic = {
    .name = "shared_atomic",
    .family = "shared",
    .summary = "64-bit atomics on a copy for each block in shared memory",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = checked<plan_one_copy, &strategy_weighted_shared_atomic>,
    .launch = launch_copies,
    .short_streams = short_streams,
    .takes = TAKES_ANY_PAIRS,
};
