// Two passes. The first (split.cuh) sorts each tile of keys into buckets by their high bits, in shared
// memory, and stores the low bits as 16-bit values. The second (count.cuh) counts one bucket at a time in
// shared memory. That moves 4 + 2 + 2 bytes a key, so on scattered keys half the ceiling is the most it can reach. Keys
// that lie close together (warp_table.cuh), run (long_runs.cuh) or repeat (cache.cuh) are counted before the
// sort, and move only their own 4.
//
// Skew cannot overflow anything, since a tile's buckets are sized by counting first. No block waits for another.
#pragma once

#include "count.cuh"
#include "split.cuh"

namespace countbench
{

// Adds to the totals, after a kernel of ours that has zeroed the first layout.zeroed_bytes of the scratch.
template <class Source>
static int add_by(const count_job *job, const partition_layout &layout, Source source, const route *chosen = nullptr)
{
    uint32_t span = layout.buckets << layout.low_bits;
    for (uint32_t first = 0; first < job->counters; first += span) {
        total_range totals(job, first, span);
        if (first) {
            count_job round = *job;
            round.accumulate = true, round.scratch = layout.bucket_chunks;
            RETURN_IF_ERROR(launch_zeroing(&round, layout.zeroed_bytes));
        }
        RETURN_IF_ERROR(launch_overlapping(partition_split<Source>, job, layout.shape, source, layout, totals, chosen));
        // Overlapping, the second pass would inherit the first's division of shared memory and L1.
        RETURN_IF_ERROR(layout.tight ? launch_kernel(partition_count, job, layout.count_shape, layout, totals)
                                     : launch_overlapping(partition_count, job, layout.count_shape, layout, totals));
    }
    return cudaSuccess;
}

} // namespace countbench
