// Stable ranks with no waiting and no global atomic. Each warp counts a stretch of the keys, a scan over the stretches
// turns the counts into first ranks, and each warp reads its stretch again and numbers it in order.
//
// Wins over a sort while a warp's table fits in shared memory. Bound by memory: it moves three words for each event
// where a copy moves two. The kernels are in routes/rank_scan.cuh.
#include "../dispatch/rank_shapes.cuh"

using namespace countbench;

static const char *plan_stretches(const count_job *job, count_plan *plan)
{
    if (!count_and_scan_fits(job))
        return "the counters do not fit in shared memory";
    *plan = count_and_scan_lay_out(job).shape;
    return unless_too_many_to_rank(job);
}

static int launch(const count_job *job, const count_plan *)
{
    return rank_by(job, count_and_scan_lay_out(job));
}

extern "C" const strategy strategy_ranks_count_and_scan = {
    .name = "count_and_scan",
    .family = "shared",
    .summary = "counts each stretch, scans the counts, and ranks in order on a second reading",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_stretches, &strategy_ranks_count_and_scan>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_EVERY_RANKED_JOB,
};
