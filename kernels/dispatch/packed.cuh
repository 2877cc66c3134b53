// The sizes of routes/packed.cuh.
#pragma once

#include "../routes/packed.cuh"

namespace countbench
{

constexpr uint32_t CARRY_COPIES = 4, PACKED_WINDOWS_MAX = 4;

// The fewest windows, and in those the widest fields.
inline packed_layout packed_lay_out(const count_job *job, uint32_t carry_copies, void *scratch)
{
    uint32_t words_max =
        (job->device.shared_bytes_per_block - WORDS_AT - 1024) / sizeof(uint32_t) / SUM_WORDS * SUM_WORDS;
    packed_layout layout = {};
    layout.carry_copies = carry_copies;
    layout.windows = divide_up(job->counters, words_max * FIELDS_MAX);
    layout.format =
        field_format::with_at_least(std::max<uint64_t>(divide_up(job->counters, words_max * layout.windows), 2));
    layout.window_words = round_up(divide_up(job->counters, layout.format.fields * layout.windows), SUM_WORDS);
    layout.window_size = layout.window_words * layout.format.fields;
    // So many teams, in waves, that on uniform keys the fields are at most half full, and seldom carry.
    uint32_t wave = std::max(job->device.sm_count / layout.windows, 1u);
    uint64_t waves = divide_up(job->events, uint64_t(job->counters) * wave * (layout.format.full / 2 - 1));
    layout.teams =
        std::clamp<uint64_t>(job->events / (BLOCK_MAX * LANE_KEYS), 1, wave * std::clamp<uint64_t>(waves, 1, 8));
    layout.shape = {std::min(layout.teams, wave) * layout.windows, BLOCK_MAX,
                    WORDS_AT + (layout.window_words + WARP) * sizeof(uint32_t)};
    layout.sum_shape = {layout.windows * layout.window_words / SUM_WORDS, SUM_BLOCK};

    scratch_carver carver = {scratch};
    carver.take(layout.saved, layout.windows);
    carver.take(layout.carries, size_t(carry_copies) * layout.windows * (layout.window_size + WARP));
    layout.zeroed_bytes = carver.bytes;
    carver.take(layout.words, size_t(layout.teams) * layout.windows * layout.window_words);
    layout.shape.scratch_bytes = carver.bytes;
    return layout;
}

inline const char *packed_obstacle(const count_job *job, const packed_layout &layout)
{
    if (layout.windows > PACKED_WINDOWS_MAX)
        return "3-bit counters need more than 4 windows of shared memory";
    if (job->events / std::min(layout.shape.blocks / layout.windows, layout.carry_copies) >> (layout.format.bits - 1) >
        UINT32_MAX)
        return "a 32-bit count of carries could wrap";
    if (job->events / layout.teams / WARP > INT32_MAX)
        return "a warp's 32-bit count could wrap";
    return unless_shape_given(job);
}

} // namespace countbench
