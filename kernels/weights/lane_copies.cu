// Each lane of a warp has its own copy of the totals in shared memory, or shares one with as few others as fit;
// shared_copies.cuh has the code.
//
// Wins over shared_atomic on repeated keys, since a lane only contends with the same lane of other warps. Bound by
// those retries. Integer sums are exact. A float sum is rounded to double at each event, in any order.
#include "../dispatch/weight_tables.cuh"
#include "shared_copies.cuh"

static const char *plan_lane_copies(const count_job *job, count_plan *plan)
{
    uint32_t copies = WARP;
    while (copies > 2 && copies * totals_bytes(job) > countbench::shared_budget(job))
        copies /= 2;
    return plan_copies(job, plan, copies);
}

static const short_stream short_streams[] = {
    {ON_HOT | ON_SORTED, 256, 1 << 26}, {ON_HOT | ON_SORTED, COUNTERS_MAX, 1 << 24}, {}};

extern "C" const strategy strategy_weighted_lane_copies = {
    .name = "lane_copies",
    .family = "shared",
    .summary = "64-bit atomics on a copy for each lane in shared memory",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = checked<plan_lane_copies, &strategy_weighted_lane_copies>,
    .launch = launch_copies,
    .short_streams = short_streams,
    .takes = TAKES_ANY_PAIRS,
};
