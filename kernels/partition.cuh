// Two passes. The first (partition_split.cuh) sorts each tile of keys into buckets by their high bits, in shared
// memory, and stores the low bits as 16-bit values. The second (partition_count.cuh) counts one bucket at a time in
// shared memory. That moves 4 + 2 + 2 bytes a key, so on scattered keys half the ceiling is the most it can reach. Keys
// that lie close together (warp_window.cuh), run (row_runs.cuh) or repeat (partition_cache.cuh) are counted before the
// sort, and move only their own 4.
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
    return partition_obstacle(job, layout);
}

// Adds to the totals, after a kernel of ours that has zeroed the first layout.zeroed_bytes of the scratch.
template <class Source>
static int partition_launch(const count_job *job, const partition_layout &layout, Source source,
                            const way *chosen = nullptr)
{
    uint32_t span = layout.buckets << layout.low_bits;
    for (uint32_t first = 0; first < job->counters; first += span) {
        ranged_totals totals(job, first, span);
        if (first) {
            count_job round = *job;
            round.accumulate = true, round.scratch = layout.bucket_chunks;
            RETURN_IF_ERROR(launch_zeroing(&round, layout.zeroed_bytes));
        }
        RETURN_IF_ERROR(launch_overlapping(partition_split<Source>, job, layout.split, source, layout, totals, chosen));
        // Overlapping, the second pass would inherit the first's division of shared memory and L1.
        RETURN_IF_ERROR(layout.tight ? launch_kernel(partition_count, job, layout.count, layout, totals)
                                     : launch_overlapping(partition_count, job, layout.count, layout, totals));
    }
    return cudaSuccess;
}
