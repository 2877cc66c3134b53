// The fastest exact count that we know, from the keys, their number and K alone.
//
// The host chooses a route by size, against the card's own limits:
//   a few thousand keys, on few counters                           few_keys.cuh, in one block
//   the counters fit in shared memory, or in a few windows of it   spread.cuh
//   too few keys to pay for that, or for a second pass             few_keys.cuh; past a key a thread, combine.cuh
//   otherwise                                                      by_rows.cuh, where each warp adapts to its keys
// Each is exact on every input, and none has a stream on which it collapses.
#pragma once

#include "auto.h"
#include "by_rows.cuh"
#include "combine.cuh"
#include "few_keys.cuh"
#include "spread.cuh"

inline route auto_choose(const count_job *job, bool has_scratch = true)
{
    if (one_block_pays(job))
        return BY_ONE_BLOCK;
    spread_layout spread = spread_lay_out(job);
    route in_global_memory = owners_fit(job) ? BY_OWNERS : BY_COMBINING;
    // Merging a copy of the counters takes as long as 12 global atomics for each. A small one is merged by the time
    // that the totals would be zeroed.
    if (spread.windows <= 2 || key_bytes(job->key_type) < sizeof(uint32_t))
        return spread.size <= 4096 || job->events >= 12 * spread.size ? BY_SHARED_MEMORY : in_global_memory;
    if (job->events / job->device.sm_count < 12000) // about what a second pass costs to start, in global atomics
        return in_global_memory;
    if (has_scratch && rows_lay_out(job, nullptr).fits)
        return BY_ROWS;
    return spread.windows <= WINDOWS_MAX ? BY_SHARED_MEMORY : BY_COMBINING;
}

inline const char *auto_plan(const count_job *job, count_plan *plan)
{
    route chosen = auto_choose(job);
    if (chosen == BY_ROWS) {
        rows_layout layout = rows_lay_out(job, nullptr);
        *plan = layout.partitions ? layout.partition.split : layout.packed.count;
        plan->scratch_bytes = layout.scratch_bytes;
    } else {
        *plan = chosen == BY_ONE_BLOCK   ? one_block_shape(job)
                : chosen == BY_OWNERS    ? owners_shape(job)
                : chosen == BY_COMBINING ? combine_lay_out(job).shape
                                         : spread_lay_out(job).shape;
    }
    return unless_shape_given(job);
}

// A job whose scratch is null takes a route that needs none, which for many keys on many counters is much slower.
template <unsigned SOURCES>
int auto_launch(const count_job *job)
{
    route chosen = auto_choose(job, job->scratch);
    return chosen == BY_ONE_BLOCK       ? one_block_launch<SOURCES>(job)
           : chosen == BY_OWNERS        ? owners_launch<SOURCES>(job)
           : chosen == BY_SHARED_MEMORY ? spread_launch<SOURCES>(job, spread_lay_out(job))
           : chosen == BY_COMBINING     ? combine_launch<SOURCES>(job, combine_lay_out(job))
                                        : rows_launch<SOURCES>(job, rows_lay_out(job, job->scratch));
}

// The descriptor, with a launch that calls auto_launch for the sources that it needs.
constexpr strategy auto_strategy(int (*launch)(const count_job *, const count_plan *))
{
    return {
        .name = "auto",
        .family = "auto",
        .summary = "chooses a way by size, and on many counters by the keys as it sees them",
        .exactness = EXACT,
        .in_kernel = false,
        .address_sensitive = false,
        .plan = checked<auto_plan>,
        .launch = launch,
        .short_streams = nullptr,
        .takes = TAKES_KEY_TYPES | TAKES_ACCUMULATE,
    };
}
