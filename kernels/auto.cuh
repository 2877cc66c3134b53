// The fastest exact count that we know, from the keys, their number and K alone.
//
// The host chooses a route by size, against the card's own limits:
//   a few thousand keys, on few counters                     few_keys.cuh, in one block
//   the counters take few windows of shared memory           spread.cuh; with several, scout.cuh first looks for order
//   too few keys to pay for those, or for a second pass      few_keys.cuh; past a key a thread, combine.cuh
//   otherwise                                                by_rows.cuh, which adapts to the keys
// Each is exact on every input, and none has a stream on which it collapses.
#pragma once

#include "auto.h"
#include "by_rows.cuh"
#include "combine.cuh"
#include "few_keys.cuh"
#include "scout.cuh"
#include "spread.cuh"

// Times are an H100's, in ns beyond the launch, from the keys for each SM. Only their ratios matter.
inline route auto_choose(const count_job *job, bool has_scratch = true)
{
    if (one_block_pays(job))
        return BY_ONE_BLOCK;
    spread_layout spread = spread_lay_out(job);
    route by_windows = scout_pays(job, spread) ? BY_SCOUTING : BY_SHARED_MEMORY;
    float keys = job->events / job->device.sm_count;
    float global_ns = 1.35f * keys - 300; // between that of scattered keys and that of keys which repeat
    float rows_ns = 17000 + (slow_to_decode(job->key_type) ? 0.34f : 0.24f) * keys;
    // A few thousand counters are merged by the time that the totals would be zeroed.
    bool spread_pays = named_counters(job) <= 4096 || spread.time_ns < global_ns;
    if (spread.windows_min <= 2 || key_bytes(job->key_type) < sizeof(uint32_t) || keys < 14000)
        return spread_pays ? by_windows : owners_fit(job) ? BY_OWNERS : BY_COMBINING;
    // On a longer stream, three windows or more are often much slower than spread.time_ns says.
    if (spread_pays && spread.time_ns < rows_ns && keys <= 1 << 17)
        return by_windows;
    if (has_scratch && rows_lay_out(job, nullptr).fits)
        return BY_ROWS;
    return spread.windows_min <= WINDOWS_MAX ? by_windows : BY_COMBINING;
}

inline const char *auto_plan(const count_job *job, count_plan *plan)
{
    switch (auto_choose(job)) {
    case BY_ONE_BLOCK:
        *plan = one_block_shape(job);
        break;
    case BY_OWNERS:
        *plan = owners_shape(job);
        break;
    case BY_SHARED_MEMORY:
        *plan = spread_lay_out(job).shape;
        break;
    case BY_SCOUTING:
        *plan = scout_lay_out(job).shape;
        break;
    case BY_COMBINING:
        *plan = combine_lay_out(job, job->device.sm_count).shape;
        break;
    case BY_ROWS:
        *plan = rows_plan(rows_lay_out(job, nullptr));
    }
    return unless_shape_given(job);
}

// A job whose scratch is null takes a route that needs none, which for many keys on many counters is much slower.
template <unsigned SOURCES>
int auto_launch(const count_job *job)
{
    switch (auto_choose(job, job->scratch)) {
    case BY_ONE_BLOCK:
        return one_block_launch<SOURCES>(job);
    case BY_OWNERS:
        return owners_launch<SOURCES>(job);
    case BY_SHARED_MEMORY:
        return spread_launch<SOURCES>(job, spread_lay_out(job, job->scratch));
    case BY_SCOUTING:
        return scout_launch<SOURCES>(job, scout_lay_out(job));
    case BY_COMBINING:
        return combine_launch<SOURCES>(job, combine_lay_out(job, job->device.sm_count));
    case BY_ROWS:
        return rows_launch<SOURCES>(job, rows_lay_out(job, job->scratch));
    }
    __builtin_unreachable();
}

// The descriptor, with a launch that calls auto_launch for the sources that it needs.
template <const strategy *SELF>
constexpr strategy auto_strategy(int (*launch)(const count_job *, const count_plan *))
{
    return {
        .name = "auto",
        .family = "auto",
        .summary = "chooses a way by size, and on many counters by the keys as it sees them",
        .exactness = EXACT,
        .in_kernel = false,
        .address_sensitive = false,
        .plan = checked<auto_plan, SELF>,
        .launch = launch,
        .short_streams = nullptr,
        .takes = TAKES_KEY_TYPES | TAKES_ACCUMULATE,
    };
}
