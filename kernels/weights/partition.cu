// Splits the pairs into buckets of neighbouring keys, then sums each bucket in shared memory;
// routes/weight_partition.cuh has the code.
//
// Wins on scattered keys over more totals than shared memory holds. Bound by DRAM, for the pairs and for their copy
// with 16-bit keys, which is its scratch. Integer sums are exact. Float sums are rounded at most once an event.
#include "../dispatch/weight_partition.cuh"

using namespace countbench;

static const char *plan_partition(const count_job *job, count_plan *plan)
{
    weight_partition_layout layout = weight_partition_lay_out(job, nullptr);
    *plan = layout.shape;
    const char *obstacle = weight_partition_obstacle(job, layout);
    return obstacle ? obstacle : unless_shape_given(job);
}

static int launch(const count_job *job, const count_plan *)
{
    weight_partition_layout layout = weight_partition_lay_out(job, job->scratch);
    return with_pairs(job, [&](const auto &source) { return sum_by(job, layout, source); });
}

extern "C" const strategy strategy_weighted_partition = {
    .name = "partition",
    .family = "partition",
    .summary = "splits the pairs by their keys, then sums each bucket in shared memory",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_partition, &strategy_weighted_partition>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ANY_PAIRS,
};
