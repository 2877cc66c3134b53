// Splits the keys by their high bits, then counts each bucket in shared memory; partition.cuh has the code.
//
// Wins on scattered keys over more counters than narrow fields can hold. Bound by DRAM, for the keys and for their
// 16-bit copy, which is its scratch.
#include "partition.cuh"

template <class Source, class Counter>
__global__ void __launch_bounds__(SPLIT_BLOCK) partition_first(Source source, partition_layout layout, Counter *totals)
{
    partition_split(source, layout, totals);
}

template <class Counter>
__global__ void __launch_bounds__(BLOCK_MAX) partition_second(partition_layout layout, Counter *totals)
{
    partition_count(layout, totals);
}

static int launch(const count_job *job, const count_plan *)
{
    partition_layout layout = partition_lay_out(job, job->scratch);
    RETURN_IF_ERROR(zero_totals(job));
    RETURN_IF_ERROR(cudaMemsetAsync(layout.bucket_chunks, 0, layout.buckets * sizeof(u64), stream_of(job)));
    return with_job_types(job, [&]<class Source, class Counter>(Source source, Counter *totals) {
        RETURN_IF_ERROR(launch_kernel(partition_first<Source, Counter>, job, layout.split, source, layout, totals));
        return launch_kernel(partition_second<Counter>, job, layout.count, layout, totals);
    });
}

extern "C" const strategy strategy_partition = {
    .name = "partition",
    .family = "partition",
    .summary = "splits the keys by their high bits, then counts each bucket in shared memory",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = plan_partition,
    .launch = launch,
};
