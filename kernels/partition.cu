// Splits the keys by their high bits, then counts each bucket in shared memory; routes/partition/ has the code.
//
// Wins on scattered keys over more counters than narrow fields can hold. Bound by DRAM, for the keys and for their
// 16-bit copy, which is its scratch.
#include "dispatch/partition.cuh"

using namespace countbench;

static const char *plan_partition(const count_job *job, count_plan *plan)
{
    partition_layout layout = partition_lay_out(job, nullptr);
    *plan = layout.shape;
    return partition_obstacle(job, layout);
}

static int launch(const count_job *job, const count_plan *)
{
    partition_layout layout = partition_lay_out(job, job->scratch);
    return with_u32_source(job, [&](auto source) { return count_by(job, layout, source); });
}

extern "C" const strategy strategy_partition = {
    .name = "partition",
    .family = "partition",
    .summary = "splits the keys by their high bits, then counts each bucket in shared memory",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_partition, &strategy_partition>,
    .launch = launch,
};
