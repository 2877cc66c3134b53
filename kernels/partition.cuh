// Two passes. The first (partition_split.cuh) sorts each tile of keys into buckets by their high bits, in shared
// memory, and stores the low bits as 16-bit values. The second (partition_count.cuh) counts one bucket at a time in
// shared memory. That moves 4 + 2 + 2 bytes a key, so on scattered keys half the ceiling is the most it can reach. Keys
// that repeat within a tile are counted before the sort (partition_filter.cuh), and move only their own 4.
//
// Skew cannot overflow anything, since a tile's buckets are sized by counting first. No block waits for another.
#pragma once

#include "partition_count.cuh"
#include "partition_split.cuh"

inline const char *plan_partition(const count_job *job, count_plan *plan)
{
    partition_layout layout = partition_lay_out(job, nullptr);
    *plan = layout.split;
    plan->scratch_bytes = layout.scratch_bytes;
    if (plan->shared_bytes > job->device.shared_bytes_per_block)
        return "this card's shared memory is too small for a tile";
    return unless_shape_given(job);
}

// Adds to the totals. The first layout.zeroed_bytes of the scratch must be zero.
template <class Source>
static int partition_launch(const count_job *job, const partition_layout &layout, Source source)
{
    uint32_t span = layout.buckets << layout.low_bits;
    for (uint32_t first = 0; first < job->counters; first += span) {
        ranged_totals totals(job, first, span);
        if (first)
            RETURN_IF_ERROR(cudaMemsetAsync(layout.bucket_chunks, 0, layout.zeroed_bytes, stream_of(job)));
        RETURN_IF_ERROR(launch_kernel(partition_split<Source>, job, layout.split, source, layout, totals));
        RETURN_IF_ERROR(launch_kernel(partition_count, job, layout.count, layout, totals));
    }
    return cudaSuccess;
}
