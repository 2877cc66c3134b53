// Splits the keys by their high bits, then counts each bucket in shared memory; partition.cuh has the code.
//
// Wins on scattered keys over more counters than narrow fields can hold. Bound by DRAM, for the keys and for their
// 16-bit copy, which is its scratch.
#include "partition.cuh"

static int launch(const count_job *job, const count_plan *)
{
    partition_layout layout = partition_lay_out(job, job->scratch);
    RETURN_IF_ERROR(launch_zeroing(job, layout.zeroed_bytes));
    return with_job_types(job, [&](auto source, auto *) { return partition_launch(job, layout, source); });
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
