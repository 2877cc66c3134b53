// The fastest exact count that we know, from the keys, their number and K alone.
//
// The host chooses a route by size, against the card's own limits:
//   the counters fit in shared memory, or in a few windows of it     spread.cuh
//   too few keys to pay for that, or for a second pass               combine.cuh
//   otherwise                                                        by_tile.cuh, which chooses again for each tile
// Each is exact on every input, and none has a stream on which it collapses.
#pragma once

#include "auto.h"
#include "by_tile.cuh"
#include "combine.cuh"
#include "spread.cuh"

inline route auto_choose(const count_job *job, bool has_scratch = true)
{
    uint64_t an_sm = job->events / job->device.sm_count;
    uint32_t counters = named_counters(job), windows = spread_lay_out(job).windows;
    if (counters <= 8192)
        return BY_SHARED_MEMORY;
    if (an_sm < counters / 8 && an_sm < 32768)
        return BY_COMBINING;
    if (windows <= 2 || key_bytes(job->key_type) < sizeof(uint32_t))
        return BY_SHARED_MEMORY;
    return has_scratch && an_sm >= 32768 ? BY_TILE : windows <= WINDOWS_MAX ? BY_SHARED_MEMORY : BY_COMBINING;
}

inline const char *auto_plan(const count_job *job, count_plan *plan)
{
    route chosen = auto_choose(job);
    if (chosen == BY_TILE) {
        tiles_layout layout = tiles_lay_out(job, nullptr);
        *plan = layout.packs ? layout.packed.count : layout.partition.split;
        plan->scratch_bytes = layout.scratch_bytes;
    } else {
        *plan = chosen == BY_COMBINING ? combine_lay_out(job).shape : spread_lay_out(job).shape;
    }
    return unless_shape_given(job);
}

// A job whose scratch is null takes a route that needs none, which for many keys on many counters is much slower.
template <unsigned SOURCES>
int auto_launch(const count_job *job)
{
    route chosen = auto_choose(job, job->scratch);
    return chosen == BY_SHARED_MEMORY ? spread_launch<SOURCES>(job, spread_lay_out(job))
           : chosen == BY_COMBINING   ? combine_launch<SOURCES>(job, combine_lay_out(job))
                                      : tiles_launch<SOURCES>(job, tiles_lay_out(job, job->scratch));
}

// The descriptor, with a launch that calls auto_launch for the sources that it needs.
constexpr strategy auto_strategy(int (*launch)(const count_job *, const count_plan *))
{
    return {
        .name = "auto",
        .family = "auto",
        .summary = "chooses a way by size, and on many counters again for each tile of keys",
        .exactness = EXACT,
        .in_kernel = false,
        .address_sensitive = false,
        .plan = checked<auto_plan>,
        .launch = launch,
        .takes = TAKES_KEY_TYPES | TAKES_ACCUMULATE,
    };
}
